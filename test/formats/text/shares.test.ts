import { deflateSync, gzipSync } from "node:zlib";
import fc from "fast-check";
import { expect, test } from "vitest";
import * as z from "zod";
import { from } from "../../../dsl/index.js";
import { zstd } from "../../../runtime/formats/shared/compression/zstd.js";
import { jobSource, wireJob } from "../../support/project.js";
import { runOn } from "../../task/inline.js";
import { fileOf, readSplits, upTo } from "./support.js";

const pair = z.tuple([z.string(), z.string()]);
const units = ["a", "a", "é", ",", ",", '"', "\n", "\n", "\r\n", "\r", "\t", "1", '{"n":1}\n'];
const noise = fc.string({ unit: fc.constantFrom(...units), maxLength: 60, size: "max" });
const compressors = fc.constantFrom(gzipSync, (bytes) => zstd.compress(bytes));
const numbered = (count) => upTo(count).map((n) => `${n}\t${(n * 7919) % 10_007}\n`);

test.each([
  ["text", from.text({ key: z.int(), value: z.string(), maxLineBytes: 12 })],
  ["text with a delimiter", from.text({ key: z.int(), value: z.string(), delimiter: "aa" })],
  ["UTF-16", from.text({ key: z.int(), value: z.string(), encoding: "utf-16le" })],
  ["CSV", from.csv({ value: pair, header: false, delimiter: ",", maxLineBytes: 25 })],
  ["JSON lines", from.jsonl({ value: z.object({ n: z.int() }) })],
])("the shares of compressed %s give the whole file's records, offsets and lines", async (name, declared) => {
  const sizes = fc.record({ slots: fc.integer({ min: 2, max: 9 }), blockBytes: fc.integer({ min: 1, max: 30 }) });
  let shared = 0;
  const outcome = (path, settings) =>
    readSplits(declared, path, { splitSize: 1, ...settings }).then(
      (splits) => {
        shared += Number(splits.length > 1);
        // A record that is too long is shown as far as its block goes.
        return splits.flatMap(({ records }) =>
          records.map((one) => (/longer/.test(one.bad) ? { ...one, raw: "" } : one)),
        );
      },
      (error) => error.message,
    );
  const marks = fc.constantFrom("", "\ufeff");
  const property = fc.asyncProperty(marks, noise, compressors, sizes, async (mark, text, compress, size) => {
    const path = fileOf(compress(Buffer.from(mark + text, name === "UTF-16" ? "utf16le" : "utf8")));
    expect(await outcome(path, size)).toEqual(await outcome(path, { ...size, slots: 1 }));
  });
  await fc.assert(property, { seed: 11, numRuns: 60 });
  expect(shared).toBeGreaterThan(10);
});

test("shares are about even, and CSV rows with line breaks keep their lines over many blocks", async () => {
  const rows = upTo(60_000).map((n) => (n % 9973 === 0 ? "bad,row\n" : `${n},${n % 7 === 0 ? '"a\nb"' : "c"}\n`));
  const path = fileOf(deflateSync(`n,text\n${rows.join("")}`), "rows.deflate");
  const declared = from.csv({ value: z.object({ n: z.int(), text: z.string() }) });
  const shares = await readSplits(declared, path, { splitSize: 1000, slots: 4 });
  const [whole] = await readSplits(declared, path);
  expect(shares.map(({ records }) => Math.round(records.length / 5000))).toEqual([3, 3, 3, 3]);
  expect(JSON.stringify(shares.flatMap(({ records }) => records))).toBe(JSON.stringify(whole.records));
});

test.each([
  ["is cut short", (bytes) => bytes.subarray(0, -3)],
  ["fails its checksum", (bytes) => bytes.with(-6, bytes.at(-6) ^ 1)],
])("a shared file that %s is refused", async (_name, damage) => {
  // Level 0 makes the file longer than the part that the planner reads.
  const path = fileOf(damage(gzipSync(numbered(250_000).join(""), { level: 0 })));
  const fewRecords = from.text({ delimiter: "\t1\n" });
  await expect(readSplits(fewRecords, path, { splitSize: 1000, slots: 2 })).rejects.toThrow(/cut short, damaged/);
});

test("a job gets a task for each slot from one file, in order, and none more from many files", async () => {
  const job = (options) =>
    wireJob({
      "job.ts": jobSource(`input: from.keyValue({ key: z.int(), value: z.string(), ${options} }),
        map: { concurrency: 2 }, output: to.text({ key: z.int(), value: z.string() })`),
      "mapper.ts": "export const map = (key, value, ctx) => ctx.emit(key, value);",
    });
  const lines = numbered(8000);
  const file = gzipSync(lines.join(""));
  const tasksOn = async (options, files) => (await runOn(await job(options), files, { slots: 3 })).results.length;
  const ran = await runOn(await job(""), { "a.gz": file }, { slots: 3 });
  expect(ran.results.length).toBe(3);
  expect(`${ran.lines.join("\n")}\n`).toBe(lines.join(""));
  expect(ran.counters.BYTES_READ).toBe(file.length);
  expect(await tasksOn("", { "a.gz": file, "b.gz": file, "c.gz": file })).toBe(3);
  expect(await tasksOn("splittable: false", { "a.gz": file })).toBe(1);
});
