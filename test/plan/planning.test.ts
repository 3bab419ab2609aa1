import { gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { defaultReducersFor, mapBytesFor } from "../../runtime/plan/sizing.js";
import { jobSource, wireJob } from "../support/project.js";
import { runOn, textOf } from "../task/inline.js";

const sorting = (key = "z.string()", more = "") =>
  wireJob({
    "job.ts": jobSource(`input: from.keyValue({ key: ${key}, value: z.string() }), map: "identity", reduce: "identity",
      shuffle: { key: ${key}, value: z.string(), partition: "range", ${more} }, output: to.text({ key: ${key}, value: z.string() })`),
  });

const COUNT = 120_000;
const linesOf = (keyOf) => Array.from({ length: COUNT }, (_, n) => `${keyOf(n)}\tsome value to make a line longer`);
const padded = (n) => String(n).padStart(7, "0");
const scrambled = (n) => (n * 7919) % COUNT;
const sizesOf = (ran) => ran.results.slice(-8).map(({ counters }) => counters.REDUCE_INPUT_RECORDS);

describe("range partitions are balanced and in order", () => {
  const sorted = linesOf(padded);
  test.each([
    ["sorted input", { "in.txt": textOf(sorted) }],
    ["one sorted gzip file", { "in.txt.gz": gzipSync(textOf(sorted)) }],
    [
      "many small sorted files",
      Object.fromEntries(
        Array.from({ length: 600 }, (_, file) => [padded(file), textOf(sorted.slice(200 * file, 200 * file + 200))]),
      ),
    ],
    [
      "a long common prefix",
      { "in.txt": textOf(linesOf((n) => `https://example.com/a/long/path/${padded(scrambled(n))}`)) },
    ],
    ["skewed keys", { "in.txt": textOf(linesOf((n) => padded(Math.floor(1e6 ** (scrambled(n) / COUNT))))) }],
  ])("on %s", async (_name, files) => {
    const ran = await runOn(await sorting(), files, { reducers: 8 });
    expect(ran.lines.length).toBe(COUNT);
    expect(ran.lines.every((line, at) => at === 0 || ran.lines[at - 1] <= line)).toBe(true);
    expect(Math.max(...sizesOf(ran))).toBeLessThan((1.3 * COUNT) / 8);
  });

  test("on composite keys, of which a group stays together", async () => {
    const job = await sorting("z.object({ a: z.int(), b: z.int() })", 'groupBy: ["a"], order: { a: "desc" }');
    const ran = await runOn(job, { "in.txt": textOf(linesOf((n) => `${scrambled(n) % 400}\t${n}`)) }, { reducers: 8 });
    expect(ran.lines[0]).toMatch(/^399\t/);
    expect(ran.counters.REDUCE_INPUT_GROUPS).toBe(400);
    expect(Math.max(...sizesOf(ran))).toBeLessThan((1.3 * COUNT) / 8);
  });

  test("beside a hot key, which gets a partition to itself", async () => {
    const ran = await runOn(
      await sorting(),
      { "in.txt": textOf(linesOf((n) => padded(n % 2 ? 50_000 : scrambled(n)))) },
      { reducers: 8 },
    );
    const [hot, next] = sizesOf(ran).toSorted((a, b) => b - a);
    expect(hot).toBeLessThan(0.52 * COUNT);
    expect(next).toBeLessThan((1.3 * COUNT) / 8);
  });
});

test("the files of a sort do not depend on the number of slots", async () => {
  const [job, input] = [await sorting(), { "in.txt": textOf(linesOf((n) => padded(scrambled(n)))) }];
  const [few, many] = [await runOn(job, input, { slots: 1 }), await runOn(job, input, { slots: 40 })];
  expect(Object.keys(few.files).length).toBeGreaterThan(1);
  expect(JSON.stringify(many.files) === JSON.stringify(few.files)).toBe(true);
});

test("a declared number of reducers is kept, and a flag that disagrees is an error", async () => {
  const job = await sorting("z.string()", "reducers: 2");
  expect((await runOn(job, { "in.txt": "a\n" })).plan.settings.reducers).toBe(2);
  await expect(runOn(job, { "in.txt": "a\n" }, { reducers: 3 })).rejects.toThrow(
    "declares reducers: 2, but --reducers is 3",
  );
});

test("100 TB gets maps large enough to bound the shuffle's reads, and still one for each slot", () => {
  const job = { shuffle: {} };
  const reducers = defaultReducersFor(job, 1e14);
  const mapsOn = (slots) => 1e14 / mapBytesFor({ declaration: job }, "input", 1e14, { slots, reducers });
  expect(mapsOn(400) * reducers).toBeLessThanOrEqual(1e7);
  expect(mapsOn(8000)).toBe(8000);
});
