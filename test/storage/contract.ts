/** What every storage promises, as tests. */
import { createCipheriv, randomUUID } from "node:crypto";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { isLocal } from "../../runtime/base/location.js";
import type { OpenOptions } from "../../runtime/storage/storage.js";
import { storageFor } from "../../runtime/storage/storage-for.js";

export const MB = 1024 * 1024;
const MISSING = { code: "ENOENT" };

/** The same bytes for the same arguments, with no stretch repeated. */
export function noise(length: number, seed = 0): Buffer {
  return createCipheriv("aes-128-ctr", Buffer.alloc(16, seed), Buffer.alloc(16)).update(Buffer.alloc(length));
}

/** Yields every chunk in the same buffer, as a task does. */
export function* reusedChunks(bytes: Buffer): Generator<Uint8Array> {
  const buffer = Buffer.alloc(700_001);
  for (let start = 0; start < bytes.length; start += buffer.length) {
    yield buffer.subarray(0, bytes.copy(buffer, 0, start));
  }
}

export async function readInOrder(path: string, options?: OpenOptions): Promise<Buffer> {
  const file = await (await storageFor(path)).open(path, options);
  const blocks: Buffer[] = [];
  for (let position = 0; ; ) {
    const block = Buffer.alloc(65_536);
    const count = await file.read(block, position);
    blocks.push(block.subarray(0, count));
    position += count;
    if (count < block.length) break;
  }
  await file.close();
  return Buffer.concat(blocks);
}

export async function textAt(path: string): Promise<string | undefined> {
  return (await (await storageFor(path)).read(path))?.toString();
}

export async function newFolder(root: string) {
  const folder = `${root}/${randomUUID()}`;
  const storage = await storageFor(folder);
  await storage.makeFolder(folder);
  return { storage, folder };
}

export async function stageBytes(bytes: Buffer | string, staged: string, final: string): Promise<string> {
  const scratch = mkdtempSync(join(tmpdir(), "millrace-stage-"));
  onTestFinished(() => rmSync(scratch, { recursive: true }));
  const localFile = isLocal(staged) ? staged : join(scratch, "part");
  writeFileSync(localFile, bytes);
  return (await storageFor(staged)).stage(localFile, staged, final);
}

/** `put` stores bytes under a name, replacing what had it, and returns their path. */
export function readingContract(put: (name: string, bytes: Buffer) => Promise<string>): void {
  test.each([0, 1, 65_536, 3 * MB + 17])("a file of %i bytes reads back in order, and whole", async (size) => {
    const bytes = noise(size);
    const path = await put(`size-${size}`, bytes);
    const storage = await storageFor(path);
    const info = await storage.stat(path);
    expect(info).toMatchObject({ path, folder: false });
    expect(info?.sequential ? [size, 0] : [size]).toContain(info?.size);
    expect((await readInOrder(path, { version: info?.version })).equals(bytes)).toBe(true);
    expect((await readInOrder(path, { end: Math.floor(size / 2) })).equals(bytes)).toBe(true);
    expect((await storage.read(path))?.equals(bytes)).toBe(true);
  });

  test("any sequence of reads gives the file's bytes, short only at its end", async () => {
    const bytes = noise(1.5 * MB);
    const path = await put("random", bytes);
    const storage = await storageFor(path);
    const offset = fc.oneof(fc.nat(bytes.length), fc.integer({ min: bytes.length - 2, max: bytes.length + 2 }));
    const read = fc.record({ at: fc.option(offset, { freq: 2 }), length: fc.nat(400_000) });
    const property = fc.asyncProperty(fc.array(read, { maxLength: 6 }), fc.option(offset), async (reads, end) => {
      const file = await storage.open(path, { end: end ?? undefined });
      let position = 0;
      for (const { at, length } of reads) {
        position = at ?? position;
        const into = Buffer.alloc(length);
        const count = await file.read(into, position);
        expect(into.subarray(0, count).equals(bytes.subarray(position, position + length))).toBe(true);
        position += count;
      }
      await file.close();
    });
    await fc.assert(property, { seed: 6, numRuns: 20 });
  });

  test("reads made at once do not mix", async () => {
    const bytes = noise(MB);
    const path = await put("at-once", bytes);
    const file = await (await storageFor(path)).open(path);
    const reads = [900_000, 0, 400_000].map((position) => ({ position, into: Buffer.alloc(1000) }));
    await Promise.all(reads.map(({ position, into }) => file.read(into, position)));
    await file.close();
    for (const { position, into } of reads) expect(into).toEqual(bytes.subarray(position, position + 1000));
  });

  test("a missing file has no status and no bytes, and reading it is ENOENT", async () => {
    const path = `${await put("present", noise(1))}-not`;
    const storage = await storageFor(path);
    expect(await storage.stat(path)).toBeUndefined();
    expect(await storage.read(path)).toBeUndefined();
    await expect(readInOrder(path)).rejects.toMatchObject(MISSING);
  });

  test("a file that changed since it was listed is refused", async () => {
    const path = await put("changing", noise(100));
    const before = await (await storageFor(path)).stat(path);
    await put("changing", noise(101, 1));
    await expect(readInOrder(path, { version: before?.version })).rejects.toThrow(/has changed/);
  });
}

export function storageContract(root: () => string): void {
  readingContract(async (name, bytes) => {
    const storage = await storageFor(root());
    await storage.makeFolder(root());
    await storage.write(`${root()}/${name}`, reusedChunks(bytes));
    return `${root()}/${name}`;
  });

  test.each([8 * MB, 17 * MB + 1])(
    "a file of %i bytes replaces another, and leaves nothing beside it",
    async (size) => {
      const { storage, folder } = await newFolder(root());
      await storage.write(`${folder}/big`, [Buffer.from("old")]);
      await storage.write(`${folder}/big`, reusedChunks(noise(size)));
      expect((await readInOrder(`${folder}/big`)).equals(noise(size))).toBe(true);
      expect(await storage.names(folder)).toEqual(["big"]);
    },
  );

  test.each([0, 20 * MB])("a write whose source fails after %i bytes throws the source's error", async (size) => {
    const { storage, folder } = await newFolder(root());
    const failure = new Error("the source failed");
    function* failing() {
      yield* reusedChunks(noise(size));
      throw failure;
    }
    await expect(storage.write(`${folder}/file`, failing())).rejects.toBe(failure);
  });

  test("a listing gives a folder's own children, as stat does", async () => {
    const { storage, folder } = await newFolder(root());
    await storage.makeFolder(`${folder}/a/empty`);
    await storage.write(`${folder}/a.txt`, [noise(3)]);
    await storage.write(`${folder}/a/deep`, [noise(1)]);
    const children = (await storage.list(folder)).sort((a, b) => a.path.length - b.path.length);
    expect(children).toEqual([await storage.stat(`${folder}/a`), await storage.stat(`${folder}/a.txt`)]);
    expect(children).toMatchObject([{ folder: true }, { folder: false, size: 3 }]);
    expect((await storage.names(`${folder}/a/`)).sort()).toEqual(["deep", "empty"]);
    for (const name of ["a/empty", "a.txt", "missing"]) expect(await storage.list(`${folder}/${name}`)).toEqual([]);
  });

  test("names keep their spaces, signs and accents", async () => {
    const { storage, folder } = await newFolder(root());
    const names = ["a b", "a+b", "100%", "%41", "x&op=DELETE", "what?", "#1", "a;b,c", "día=日本", "<'\">", "[a]*"];
    for (const name of names) {
      await storage.makeFolder(`${folder}/${name}`);
      expect(await storage.publish(`${folder}/${name}/${name}`, Buffer.from(name))).toBe(true);
      expect(await storage.names(`${folder}/${name}`)).toEqual([name]);
      expect(await textAt(`${folder}/${name}/${name}`)).toBe(name);
    }
    expect((await storage.names(folder)).sort()).toEqual(names.sort());
    await storage.remove(folder);
    expect(await storage.stat(folder)).toBeUndefined();
  });

  test("of many that publish one name, exactly one wins", async () => {
    const { storage, folder } = await newFolder(root());
    const path = `${folder}/manifest`;
    const writers = ["a", "b", "c", "d", "e", "f", "g", "h"];
    const won = await Promise.all(
      writers.map((writer) => storage.publish(path, Buffer.from(writer), { durable: true })),
    );
    expect(writers.filter((_, index) => won[index])).toEqual([await textAt(path)]);
    expect(await storage.publish(path, (await storage.read(path)) as Buffer)).toBe(false);
    expect(await storage.names(folder)).toEqual(["manifest"]);
  });

  test("a late attempt cannot bring a removed folder back", async () => {
    const { storage, folder } = await newFolder(root());
    const run = `${folder}/run`;
    await storage.makeFolder(`${run}/data`, { private: true });
    await storage.write(`${run}/data/early`, [noise(1)]);
    await storage.remove(run);
    await expect(storage.write(`${run}/data/late`, [noise(1)])).rejects.toMatchObject(MISSING);
    await expect(storage.write(`${run}/data/late`, [noise(9 * MB)])).rejects.toMatchObject(MISSING);
    await expect(storage.publish(`${run}/late`, noise(1))).rejects.toMatchObject(MISSING);
    await expect(stageBytes("late", `${run}/late`, `${folder}/part`)).rejects.toMatchObject(MISSING);
    expect(await storage.stat(run)).toBeUndefined();
    expect(await storage.names(folder)).toEqual([]);
  });

  test("removing takes a file or a tree, and not its namesakes", async () => {
    const { storage, folder } = await newFolder(root());
    for (const name of ["run/a/b", "run-2"]) await storage.makeFolder(`${folder}/${name}`);
    for (const name of ["run/a/b/c", "run-2/c", "file", "file-2"]) await storage.write(`${folder}/${name}`, [noise(1)]);
    for (const name of ["run", "file", "missing"]) await storage.remove(`${folder}/${name}`);
    expect((await storage.names(folder)).sort()).toEqual(["file-2", "run-2"]);
    expect(await storage.names(`${folder}/run-2`)).toEqual(["c"]);
  });

  test("removing a file by way of a folder works only while that folder exists", async () => {
    const { storage, folder } = await newFolder(root());
    const via = `${folder}/trash`;
    await storage.makeFolder(via);
    for (const name of ["old", "new"]) await storage.write(`${folder}/${name}`, [noise(1)]);
    await storage.remove(`${folder}/old`, { via });
    await storage.remove(`${folder}/old`, { via });
    await storage.remove(via);
    await storage.remove(`${folder}/new`, { via });
    expect(await storage.names(folder)).toEqual(["new"]);
  });

  test("removeIfEmpty takes only an empty folder", async () => {
    const { storage, folder } = await newFolder(root());
    for (const name of ["empty", "full", "parent/child"]) await storage.makeFolder(`${folder}/${name}`);
    await storage.write(`${folder}/full/file`, [noise(1)]);
    for (const name of ["empty", "full", "parent", "missing"]) await storage.removeIfEmpty(`${folder}/${name}`);
    expect((await storage.names(folder)).sort()).toEqual(["full", "parent"]);
  });

  test.each([0, 5, 9 * MB])("%i staged bytes stay out of sight until placed, however often", async (size) => {
    const { storage, folder } = await newFolder(root());
    const [staging, final] = [`${folder}/.staging`, `${folder}/part`];
    await storage.makeFolder(staging);
    await storage.write(final, [Buffer.from("old")]);
    const winner = await stageBytes(noise(size), `${staging}/winner`, final);
    await stageBytes("loser", `${staging}/loser`, final);
    expect(await textAt(final)).toBe("old");
    await storage.place(winner, final);
    await storage.place(winner, final);
    await storage.remove(staging);
    await storage.place(winner, final);
    expect((await storage.read(final))?.equals(noise(size))).toBe(true);
    expect(await storage.names(folder)).toEqual(["part"]);
  });

  test("placing makes the file's folder, even one removed since it was staged", async () => {
    const { storage, folder } = await newFolder(root());
    const token = await stageBytes("new", `${folder}/.staged`, `${folder}/a/b/part`);
    await storage.remove(`${folder}/a`);
    await storage.place(token, `${folder}/a/b/part`);
    expect(await textAt(`${folder}/a/b/part`)).toBe("new");
  });

  test("what was staged in a removed folder cannot be placed", async () => {
    const { storage, folder } = await newFolder(root());
    await storage.makeFolder(`${folder}/.staging`);
    const token = await stageBytes("cancelled", `${folder}/.staging/attempt`, `${folder}/part`);
    await storage.remove(`${folder}/.staging`);
    await expect(storage.place(token, `${folder}/part`)).rejects.toMatchObject(MISSING);
    expect(await storage.names(folder)).toEqual([]);
  });
}
