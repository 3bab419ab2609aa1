import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { loadBlockCodec, loadCompressor } from "../../runtime/formats/shared/compression/index.js";
import { listFiles, openBytes } from "../../runtime/formats/shared/files/index.js";
import { makeFolder } from "../support/project.js";
import { decompressed, golden, goldenPath, sampleText } from "./golden.js";

const WRITTEN = ["gzip", "deflate", "zstd", "snappy", "lz4"] as const;
const text = sampleText(3_000_000);
const read = (name, bytes, from = 0) => decompressed(join(makeFolder({ [name]: bytes }), name), from);

async function compressed(name, bytes, blockBytes = 1 << 20) {
  const { extension, compress } = await loadCompressor(name);
  const blocks = [];
  for (let at = 0; at === 0 || at < bytes.length; at += blockBytes) {
    blocks.push(compress(bytes.subarray(at, at + blockBytes)));
  }
  return [`data${extension}`, Buffer.concat(blocks)] as const;
}

function flipped(bytes, at) {
  const copy = Buffer.from(bytes);
  copy[at] ^= 0x10;
  return copy;
}

test.each(golden("text/compressed.json"))("Hadoop's $file gives Hadoop's bytes", async (expected) => {
  const bytes = await decompressed(goldenPath("text", expected.file));
  expect(createHash("sha256").update(bytes).digest("hex")).toBe(expected.uncompressedSha256);
});

describe.each(WRITTEN)("%s", (name) => {
  test.each([0, 1, 5000, text.length])("reads back %i bytes written in blocks", async (size) => {
    const bytes = text.subarray(0, size);
    expect((await read(...(await compressed(name, bytes)))).equals(bytes)).toBe(true);
  });

  test("reads from an offset, and through many small members", async () => {
    const [file, bytes] = await compressed(name, text, 50_001);
    expect((await read(file, bytes, 1_234_567)).equals(text.subarray(1_234_567))).toBe(true);
  });

  test("a file cut at any byte is an error that names it", async () => {
    const [file, bytes] = await compressed(name, text.subarray(0, 100));
    for (let length = 1; length < bytes.length; length++) {
      await expect(read(file, bytes.subarray(0, length))).rejects.toThrow(`${file} is cut short`);
    }
  });

  test("a large file that is cut, or has other bytes after it, is an error", async () => {
    const [file, bytes] = await compressed(name, text);
    await expect(read(file, bytes.subarray(0, -3))).rejects.toThrow(file);
    await expect(read(file, Buffer.concat([bytes, Buffer.from("some more text")]))).rejects.toThrow(file);
  });

  test("a reader may stop early", async () => {
    const [name_, bytes] = await compressed(name, text);
    const [file] = await listFiles({ paths: [makeFolder({ [name_]: bytes })], exclude: [] });
    const stream = await openBytes(file);
    expect(await stream.read(Buffer.alloc(10))).toBe(10);
    await stream.close();
  });

  test("raw blocks read back", async () => {
    const codec = await loadBlockCodec(name);
    expect(Buffer.from(codec.decompress(codec.compress(text), text.length)).equals(text)).toBe(true);
  });
});

test.each(["gzip", "deflate", "zstd"])("a flipped bit in %s data is an error", async (name) => {
  const [file, bytes] = await compressed(name, text);
  for (const at of [1000, bytes.length >> 1, bytes.length - 1]) {
    await expect(read(file, flipped(bytes, at))).rejects.toThrow(file);
  }
});

test.each([100, 1_000_000])("zeros may pad a gzip file of %i bytes, but never hide a member", async (size) => {
  const member = gzipSync(text.subarray(0, size));
  const padded = Buffer.concat([member, Buffer.alloc(512)]);
  expect((await read("a.gz", padded)).length).toBe(size);
  await expect(read("a.gz", Buffer.concat([padded, member]))).rejects.toThrow("a.gz is cut short, damaged");
});

test("a cut or damaged bzip2 file is an error", async () => {
  const bytes = readFileSync(goldenPath("text/files/small.bz2"));
  for (let length = 0; length < bytes.length; length++) {
    await expect(read("a.bz2", bytes.subarray(0, length))).rejects.toThrow("a.bz2 is cut short");
  }
  for (const at of [5, 12, 60, bytes.length - 3])
    await expect(read("a.bz2", flipped(bytes, at))).rejects.toThrow("a.bz2");
});

test("a bzip2 file of many megabytes reads whole", async () => {
  const one = readFileSync(goldenPath("text/files/multi-block.bz2"));
  const filler = Buffer.concat(Array(180_000).fill(readFileSync(goldenPath("text/files/empty.bz2"))));
  expect((await read("a.bz2", Buffer.concat([one, filler, one, filler.subarray(0, 14 * 60_000), one]))).length).toBe(
    3 * 1_810_845,
  );
});

test("a zstd frame too long to hold is streamed, and its checksum checked", async () => {
  const long = Buffer.concat(Array(170).fill(text.subarray(0, 100_000)));
  const [file, bytes] = await compressed("zstd", long, long.length);
  expect((await read(file, bytes)).equals(long)).toBe(true);
  await expect(read(file, flipped(bytes, bytes.length - 1))).rejects.toThrow("incorrect data check");
});

test.each(["snappy", "lz4"])("%s frees its memory in a task that never waits", async (name) => {
  const { compress, decompress } = await loadBlockCodec(name);
  const block = text.subarray(0, 1 << 17);
  const before = process.memoryUsage.rss();
  for (let round = 0; round < 3000; round++) decompress(compress(block), block.length);
  expect(process.memoryUsage.rss() - before).toBeLessThan(150 << 20);
});

test("a file in snappy's own stream format is refused with the reason", async () => {
  await expect(read("a.snappy", Buffer.from("ff060000734e61507059", "hex"))).rejects.toThrow("not Hadoop's");
});

test("any bytes read back from an lz4 block", async () => {
  const { compress, decompress } = await loadBlockCodec("lz4");
  const piece = fc.tuple(
    fc.uint8Array({ maxLength: 300, size: "max" }),
    fc.nat(4),
    fc.constantFrom(0, 0, 19, 274, 70_000),
  );
  const property = fc.property(fc.array(piece, { maxLength: 6 }), (pieces) => {
    const bytes = Buffer.concat(
      pieces.flatMap(([some, times, zeros]) =>
        Array(times)
          .fill([some, Buffer.alloc(zeros)])
          .flat(),
      ),
    );
    expect(Buffer.from(decompress(compress(bytes), bytes.length)).equals(bytes)).toBe(true);
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
  expect(compress(text).length).toBeLessThan(text.length / 2);
});

test("asking to write bzip2 lists what can be written", async () => {
  await expect(loadCompressor("bzip2" as never)).rejects.toThrow("Use gzip, deflate, zstd, snappy or lz4");
});
