/** A job gives one result, however it is run. */
import { join } from "node:path";
import fc from "fast-check";
import { testJob } from "millrace/testing";
import { expect, test } from "vitest";
import { jobSource, makeFolder, wireJob } from "../support/project.js";
import { millrace, runJob } from "../support/run.js";
import { runOn, textOf } from "./inline.js";

/** Each way of counting a line's words has a habit that once changed a result. */
const MAPPERS = {
  plain:
    "export const map = ASYNC (_, line, ctx) => { for (const word of line.split(' ')) ctx.emit(word, { n: 1 }); ctx.count('constructor'); };",
  inMapper: `const counts = new Map(); let lines = 0;
    export const map = ASYNC (_, line) => { lines++; for (const word of line.split(" ")) counts.set(word, (counts.get(word) ?? 0) + 1); };
    export const cleanup = (ctx) => { for (const [word, n] of counts) ctx.emit(word, { n }); ctx.count("constructor", lines); };`,
  cyclic: `export const map = ASYNC (_, line, ctx) => {
    const value = { n: 1 }; value.self = value;
    for (const word of line.split(" ")) { value.n = 1; ctx.emit(word, value); value.n = 99; }
    ctx.count("constructor");
  };`,
};
const REDUCERS = {
  plain:
    "export const reduce = ASYNC (word, values, ctx) => ctx.emit(word, [...values].reduce((sum, { n }) => sum + n * ctx.params.by, 0));",
  held: `let held = [];
    export const reduce = ASYNC (word, values, ctx) => { held.push([word, [...values].reduce((sum, { n }) => sum + n * ctx.params.by, 0)]); };
    export const cleanup = (ctx) => { for (const pair of held) ctx.emit(...pair); };`,
};

function filesOf({ mapper, reducer, concurrency }, prefix = "") {
  const stage = concurrency > 1 ? `{ concurrency: ${concurrency} }` : "{}";
  const code = (text) => text.replace("ASYNC", concurrency > 0 ? "async" : "");
  return {
    [`${prefix}job.ts`]: jobSource(`input: from.text({ pack: false }), map: ${stage}, reduce: ${stage},
      shuffle: { key: z.string(), value: z.object({ n: z.int() }) }, output: to.text({ key: z.string(), value: z.int() }),
      params: z.object({ by: z.int().transform((by) => by * 10) }), counters: ["constructor"]`),
    [`${prefix}mapper.ts`]: code(MAPPERS[mapper]),
    [`${prefix}reducer.ts`]: code(REDUCERS[reducer]),
  };
}

const PIPELINE = `import { definePipeline } from "millrace"; import job from "./count/job.js";
  export default definePipeline({ name: "one-step", params: job.params,
    run: (p) => p.step("count", job, { input: p.input, params: p.params }) });`;

test("a job gives the same records and counters alone, as a step, in a test, at any concurrency and when skipping", async () => {
  const shapes = fc.record({
    mapper: fc.constantFrom(...Object.keys(MAPPERS)),
    reducer: fc.constantFrom(...Object.keys(REDUCERS)),
    concurrency: fc.constantFrom(0, 1, 4),
  });
  const lines = fc.array(fc.stringMatching(/^[a-e]( [a-e]){0,4}$/), { minLength: 1, maxLength: 8 });
  const ways = fc.record({ maxBadRecords: fc.constantFrom(0, 5), reducers: fc.integer({ min: 1, max: 3 }) });
  const property = fc.asyncProperty(
    shapes,
    fc.array(lines, { minLength: 3, maxLength: 4 }),
    ways,
    async (shape, texts, way) => {
      const words = texts.flat().flatMap((line) => line.split(" "));
      const expected = {
        lines: [...new Set(words)].sort().map((word) => `${word}\t${20 * words.filter((one) => one === word).length}`),
        counted: texts.flat().length,
      };
      const files = Object.fromEntries(texts.map((text, index) => [`${index}.txt`, textOf(text)]));
      const options = { ...way, params: { by: 2 } };
      const folder = makeFolder({ ...filesOf(shape, "count/"), "pipeline.ts": PIPELINE });
      for (const [job, concurrency] of [
        [join(folder, "count"), 1],
        [join(folder, "count"), 2],
        [folder, 1],
      ]) {
        const { lines, summary } = await runJob(job, { files, concurrency, ...options });
        expect({ lines: lines.sort(), counted: summary.counters.constructor }).toEqual(expected);
      }
      const tester = testJob((await import(join(folder, "count/generated/index.ts"))).default);
      for (const maps of [1, 3]) {
        const { text, counters } = await tester.run({ input: texts.flat().map((line) => [0, line]), maps, ...options });
        expect({ lines: text.trimEnd().split("\n").sort(), counted: counters.constructor }).toEqual(expected);
      }
    },
  );
  await fc.assert(property, { seed: 11, numRuns: 7, endOnFailure: true });
});

const mapOnly = (mapper, more = "") => ({
  "job.ts": jobSource(`input: from.text({ pack: false }), output: to.text(), ${more}`),
  "mapper.ts": mapper,
});
const THREE = { "a.txt": "a\n", "b.txt": "b\n", "c.txt": "c\n" };

test("ctx.perProcess makes a value once for a process's tasks", async () => {
  const mapper = `export const setup = (ctx) => ctx.perProcess("model", () => ({ uses: 0 }));
    export const map = (_, line, ctx) => ctx.emit(null, line + ++ctx.state.uses);`;
  expect((await runJob(mapOnly(mapper), { files: THREE, concurrency: 1 })).lines).toEqual(["a1", "b2", "c3"]);
});

test("toMap finds dates and objects by their contents, and keeps what a transform has made", async () => {
  const side = `side: {
    days: from.keyValue({ key: z.date(), value: z.string() }),
    places: from.csv({ key: z.object({ x: z.int(), y: z.int() }), value: z.object({ name: z.string() }) }),
    rules: from.keyValue({ key: z.string(), value: z.string().transform((text) => new RegExp(text)) }) }`;
  const mapper = `export const map = async (_, line, ctx) => {
    const [days, places, rules] = await Promise.all(Object.values(ctx.side).map((input) => input.toMap()));
    const found = [days.get(new Date("2027-01-02")), days.size, places.get({ y: 2, x: 1, more: 0 }).name, places.has({ x: 2, y: 1 })];
    ctx.emit(null, [...found, rules.get("r").test(line)].join());
  };`;
  const folder = makeFolder({
    days: "2027-01-02\told\n2027-01-02\tnew\n",
    places: "x,y,name\n1,2,home\n",
    rules: "r\t[ab]\n",
  });
  const paths = Object.fromEntries(["days", "places", "rules"].map((name) => [name, join(folder, name)]));
  const { lines } = await runJob(mapOnly(mapper, side), { files: THREE, side: paths, concurrency: 1 });
  expect(lines).toEqual([true, true, false].map((matches) => `new,1,home,false,${matches}`));
});

test("a custom partitioner sees only the grouped fields, and so cannot split a group", async () => {
  const job = await wireJob({
    "job.ts": jobSource(`input: from.text(), output: to.text(),
      shuffle: { key: z.object({ user: z.string(), at: z.int() }), value: z.null(), groupBy: ["user"], partition: "custom" }`),
    "mapper.ts": "export const map = (_, line, ctx) => ctx.emit({ user: 'u', at: Number(line) }, null);",
    "partitioner.ts": "export const partition = (key, reducers) => JSON.stringify(key).length % reducers;",
    "reducer.ts": "export const reduce = ({ user }, values, ctx) => ctx.emit(null, user + [...values].length);",
  });
  expect((await runOn(job, { "a.txt": "1\n10\n100\n" }, { reducers: 3 })).lines).toEqual(["u3"]);
});

test.each([
  ["one task", { "a.txt": "a\nb\nc\n" }],
  ["several", THREE],
])("a counter that passes 2^53 in %s fails the run, and is not rounded or set aside", async (_, files) => {
  const job = mapOnly("export const map = (_, line, ctx) => ctx.count('bytes', 2 ** 52 - 1);", 'counters: ["bytes"]');
  await expect(runJob(job, { files, maxBadRecords: 9 })).rejects.toThrow('The counter "bytes" has passed 2^53');
});

test.each(["process.exit(0);", "await 0; process.exit(0);"])("a module that runs %s is no success", async (code) => {
  const cwd = makeFolder({ ...mapOnly(`${code} export const map = () => {};`), "in.txt": "a\n" });
  const { status, stderr } = await millrace(["run", ".", "-i", "in.txt", "-o", "out"], { cwd });
  expect(stderr).toContain("process.exit(");
  expect(status).toBeGreaterThan(0);
});

test("a pair that its format cannot hold gets no advice to set it aside", async () => {
  const job = await wireJob({
    "job.ts": jobSource("input: from.text(), output: to.text({ key: z.string(), value: z.int() })"),
    "mapper.ts": "export const map = (_, line, ctx) => ctx.emit(line, 1);",
  });
  const error = await runOn(job, { "a.txt": "a\tb\n" }).catch((error) => error);
  expect(error.message).toContain("a.txt");
  expect(error.message).not.toContain("--max-bad-records");
});

test("short strings that a job keeps do not pin the blocks that they were read from", async () => {
  const mapper = `const kept = [];
    export const map = (_, line) => { if (line.startsWith("k")) kept.push(line.slice(0, 20)); };
    export const cleanup = (ctx) => ctx.emit(null, String(kept.length));`;
  const block = `${"k".repeat(30)}\n${`${"x".repeat(999)}\n`.repeat(65)}`;
  const options = { files: { "a.txt": block.repeat(1500) }, taskMemory: "64MB", splitSize: "1GB" };
  expect((await runJob(mapOnly(mapper), options)).lines).toEqual(["1500"]);
});
