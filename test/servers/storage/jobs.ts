import { writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { expect, test } from "vitest";
import { cancel, clean, resume, run } from "../../../runtime/api/exports/runtime.js";
import { storageFor } from "../../../runtime/storage/storage-for.js";
import { newFolder, noise, textAt } from "../../storage/contract.js";
import { jobSource, makeFolder, makeJob } from "../../support/project.js";
import { runJob } from "../../support/run.js";

export const SORT = resolve("jobs/sort");
const STATIONS = resolve("jobs/stations");

/** Lines of a 10-character key, a tab and a value: 100 bytes each. */
export function sortInput(lines: number): string {
  return noise(lines * 49)
    .toString("hex")
    .replace(/(.{10})(.{88})/g, "$1\t$2\n");
}

/** Every file under a folder, by its path within it. */
export async function treeOf(folder: string): Promise<Record<string, string>> {
  const tree: Record<string, string> = {};
  for (const { path, folder: isFolder } of await (await storageFor(folder)).list(folder)) {
    const name = path.slice(folder.length + 1);
    if (!isFolder) tree[name] = (await textAt(path)) as string;
    else for (const [below, text] of Object.entries(await treeOf(path))) tree[`${name}/${below}`] = text;
  }
  return tree;
}

/** A new folder with one input file, and options that keep a whole run inside it. */
export async function remoteRun(root: string, text: string) {
  const { storage, folder } = await newFolder(root);
  await storage.makeFolder(`${folder}/in`);
  const setInput = (contents: string) => storage.write(`${folder}/in/data.txt`, [Buffer.from(contents)]);
  await setInput(text);
  const options = { input: `${folder}/in`, output: `${folder}/out`, workDir: `${folder}/work`, redis: false as const };
  return { storage, folder, options, setInput };
}

/** Jobs whose input, output and work directory are all under `root`. `leftovers` finds what a listing does not show. */
export function jobContract(root: () => string, leftovers = async (_folder: string): Promise<unknown[]> => []): void {
  test("a sort gives the same records as on local disk, and leaves no working data", async () => {
    const text = sortInput(20_000);
    const { storage, folder, options } = await remoteRun(root(), text);
    const shape = { reducers: 3, splitSize: "1MB" };
    const local = await runJob(SORT, { files: { "data.txt": text }, ...shape });
    const summary = await run({ job: SORT, ...options, input: `${folder}/i?/*.txt`, ...shape });
    const { _SUCCESS, ...parts } = await treeOf(options.output);
    expect(Object.values(parts).join("") === local.lines.join("\n").concat("\n")).toBe(true);
    expect(JSON.parse(_SUCCESS).files.map(({ name }) => name)).toEqual(Object.keys(local.files));
    expect(summary.counters).toMatchObject({ MAP_INPUT_RECORDS: 20_000, REDUCE_OUTPUT_RECORDS: 20_000 });
    expect(await storage.names(options.output)).toHaveLength(4);
    expect(Object.values(await treeOf(options.workDir)).join("").length).toBeLessThan(20_000);
    expect(await leftovers(folder)).toEqual([]);
  });

  test("--cache maps only a changed file, into any output, and clean leaves nothing of it", async () => {
    const { storage, folder, options, setInput } = await remoteRun(root(), "a one\n");
    await storage.write(`${folder}/in/more.txt`, [Buffer.from("b two\n")]);
    const reused = async (more = {}) => {
      const { stages } = await run({ job: STATIONS, ...options, cache: true, overwrite: true, ...more });
      return stages.map(({ reuse }) => reuse?.tasks);
    };
    const local = { output: join(makeFolder(), "out") };
    await reused();
    await setInput("a uno\n");
    expect([await reused(local), await reused()]).toEqual([
      [1, 0],
      [2, 1],
    ]);
    const whole = { _SUCCESS: expect.any(String), "a-r-00000": "uno\n", "b-r-00000": "two\n" };
    expect([await treeOf(options.output), await treeOf(local.output)]).toEqual([whole, whole]);
    await reused({ workDir: makeFolder() });
    expect(await treeOf(options.output)).toEqual(whole);
    await clean(options);
    expect(await storage.names(`${options.workDir}/cache`)).toEqual([]);
    expect(await leftovers(folder)).toEqual([]);
  });

  test("an earlier output is replaced only on request, and a stranger's folder never", async () => {
    const { folder, options, setInput } = await remoteRun(root(), "a one\nb two\n");
    const again = (more = {}) => run({ job: STATIONS, ...options, reducers: 1, ...more });
    await again();
    await setInput("b three\nc four\n");
    await expect(again()).rejects.toThrow("--overwrite");
    await again({ overwrite: true });
    const replaced = { _SUCCESS: expect.any(String), "b-r-00000": "three\n", "c-r-00000": "four\n" };
    expect(await treeOf(options.output)).toEqual(replaced);
    await expect(again({ input: options.output, output: options.input, overwrite: true })).rejects.toThrow("data.txt");
    await expect(again({ output: folder, overwrite: true })).rejects.toMatchObject({ name: "UsageError" });
    expect(await treeOf(options.input)).toEqual({ "data.txt": "b three\nc four\n" });
    expect(await leftovers(folder)).toEqual([]);
  });

  test("runs for different days write one partitioned table at once", async () => {
    const { folder, options } = await remoteRun(root(), "a/b 1\né 2\n");
    const job = makeJob({
      "job.ts": jobSource(`input: from.text(), params: z.object({ day: z.int() }),
        output: to.csv({ value: z.object({ day: z.int(), c: z.string(), n: z.string() }), partitionBy: ["day", "c"] })`),
      "mapper.ts": `export const map = (_, line, ctx) => {
        const [c, n] = line.split(" ");
        ctx.emit(null, { day: ctx.params.day, c, n });
      };`,
    });
    const days = [1, 2, 3];
    await Promise.all(
      days.map((day) => run({ job, ...options, params: { day }, replace: `day=${day}`, concurrency: 1 })),
    );
    const { _SUCCESS, ...parts } = await treeOf(options.output);
    const expected = days.flatMap((day) => [
      [`day=${day}/c=a%2Fb/part-m-00000.csv`, "n\n1\n"],
      [`day=${day}/c=é/part-m-00000.csv`, "n\n2\n"],
    ]);
    expect(parts).toEqual(Object.fromEntries(expected));
    expect(JSON.parse(_SUCCESS).files.map(({ name }) => name)).toEqual(expected.map(([name]) => name));
    expect(await leftovers(folder)).toEqual([]);
  });

  test.each(["resumed", "cancelled"])("a failed run shows no output, and can be %s", async (ending) => {
    const { storage, folder, options } = await remoteRun(root(), "good\nbad\n");
    const mended = join(makeFolder(), "mended");
    const job = makeJob({
      "job.ts": jobSource(
        "input: from.text({ linesPerTask: 1 }), output: to.text({ key: z.null(), value: z.string() })",
      ),
      "mapper.ts": `import { existsSync } from "node:fs";
        export const map = (_, line, ctx) => {
          if (line === "bad" && !existsSync(${JSON.stringify(mended)})) throw new Error("not yet");
          ctx.emit(null, line);
        };`,
    });
    await expect(run({ job, ...options, runId: "once", concurrency: 1 })).rejects.toThrow("not yet");
    expect((await storage.names(options.output)).filter((name) => !name.startsWith("."))).toEqual([]);
    writeFileSync(mended, "");
    await (ending === "resumed" ? resume : cancel)("once", options);
    const whole = { _SUCCESS: expect.any(String), "part-m-00000": "good\n", "part-m-00001": "bad\n" };
    expect(await treeOf(options.output)).toEqual(ending === "resumed" ? whole : {});
    expect(await leftovers(folder)).toEqual([]);
  });
}
