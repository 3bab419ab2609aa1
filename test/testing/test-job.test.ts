import { join } from "node:path";
import { testJob } from "millrace/testing";
import { expect, test } from "vitest";
import visits from "../../jobs/visits/generated/index.js";
import wordCount from "../../jobs/word-count/generated/index.js";
import { bundleJob } from "../../runtime/project/cached-bundle.js";
import { jobSource, makeFolder, wireJob } from "../support/project.js";

const tester = async (members, files) =>
  testJob(await wireJob({ "job.ts": jobSource(members, 'import * as z from "zod";'), ...files }));

const everything = tester(
  `input: from.text(), side: { stop: from.keyValue() }, params: z.object({ since: z.date(), tags: z.array(z.string()) }),
   env: z.object({ TEST_TOKEN: z.string() }), counters: ["stopped", "never"],
   output: to.jsonl({ key: z.string(), value: z.object({ n: z.int() }) }), outputs: { seen: to.text({ key: z.null(), value: z.string() }) }`,
  {
    "mapper.ts": `const shared = { n: 0, undeclared: true };
      export const setup = (ctx) => ctx.side.stop.toMap();
      export const map = (_, line, ctx) => {
        if (line === "bad") ctx.reject("it is bad");
        if (ctx.state.has(line)) return ctx.count("stopped");
        shared.n = line.length;
        ctx.emit(line, shared);
        ctx.outputs.seen.emit(null, [ctx.source.path, ctx.env.TEST_TOKEN, ctx.params.since.getTime(), ...ctx.params.tags].join(" "));
      };`,
  },
);
const given = { side: { stop: [["the", ""]] }, params: { since: new Date(5), tags: ["t"] }, env: { TEST_TOKEN: "x" } };

test("params, env, side inputs, named outputs, counters and bad records all pass through a test", async () => {
  const files = {
    "a.txt": [
      [0, "the"],
      [1, "cat"],
    ],
    "b.txt": [
      [0, "bad"],
      [1, "mouse"],
    ],
  };
  const result = await (await everything).run({ ...given, input: { files }, maxBadRecords: 1 });
  expect(result.output).toEqual([
    ["cat", { n: 3 }],
    ["mouse", { n: 5 }],
  ]);
  expect(result.outputs.seen).toEqual([
    [null, "a.txt x 5 t"],
    [null, "b.txt x 5 t"],
  ]);
  expect(result.counters).toMatchObject({ stopped: 1, never: 0, MAP_INPUT_RECORDS: 4 });
  expect(result.rejected).toMatchObject([{ path: "b.txt", row: 1, reason: "it is bad" }]);
});

test.each([
  ["a bad record", { input: [[0, "bad"]] }, /it is bad/],
  [
    "too many bad records over all tasks",
    {
      input: [
        [0, "bad"],
        [1, "bad"],
      ],
      maps: 2,
      maxBadRecords: 1,
    },
    /2 bad records/,
  ],
  ["a record that does not fit the input", { input: [[0, 7]] }, /V1/],
  ["a record that is no pair", { input: ["cat"] }, /\[key, value\] pairs/],
  ["a missing parameter", { input: [], params: {} }, /since/],
  ["a missing variable", { input: [[0, "a"]], env: {} }, /TEST_TOKEN is not set/],
  ["a missing side input", { input: [], side: {} }, /side: { stop/],
])("a test fails on %s", async (_, change, message) => {
  await expect((await everything).run({ ...given, ...change })).rejects.toThrow(message);
});

test("a test fails where the shuffle or the output format would refuse a pair", async () => {
  const job = await tester(
    "input: from.text(), shuffle: { key: z.string(), value: z.int() }, reduce: 'identity', output: to.text({ key: z.string(), value: z.int() })",
    { "mapper.ts": 'export const map = (_, line, ctx) => ctx.emit(line, line === "half" ? 0.5 : 1);' },
  );
  await expect(job.map({ input: [[0, "half"]] })).rejects.toThrow(/V2/);
  await expect(job.run({ input: [[0, "a\tb"]] })).rejects.toThrow(/to\.csv/);
  expect((await job.run({ input: [[0, "a b"]] })).text).toBe("a b\t1\n");
});

test("files are read by the declared format, and several maps and reducers give the same pairs", async () => {
  const read = await testJob(wordCount).run({ input: { paths: [makeFolder({ "a.txt": "a b\nb c\n" })] } });
  const spread = await testJob(wordCount).run({
    input: [
      [0, "a b"],
      [4, "b c"],
    ],
    maps: 2,
    reducers: 3,
  });
  expect(read.output).toEqual([
    ["a", 1],
    ["b", 2],
    ["c", 1],
  ]);
  expect(spread.output.toSorted()).toEqual(read.output);
  expect(spread.counters.SHUFFLED_MAPS).toBe(6);
});

test("a mapper alone keeps its order, and a reducer alone gets sorted groups", async () => {
  const events = [9000, 1].map((ts) => ({ user: "u", ts }));
  const mapped = await testJob(visits).map({ input: events.map((event) => [0, event]) });
  expect(mapped.output).toEqual(events.map((event) => [event, event.ts]));
  const reduced = await testJob(visits).reduce({ input: events.map((event) => [event, [event.ts]]) });
  expect(reduced.output).toEqual([["u", { events: 2, visits: 2 }]]);
});

test("a flow runs through its joins and outputs, and each task gets fresh modules", async () => {
  const folder = makeFolder({
    "flow.ts": `import { defineFlow, from, to } from "millrace";
      import * as z from "zod";
      let seen = 0;
      export default defineFlow({
        name: "numbered",
        inputs: { words: from.text(), stop: from.text() },
        build: ({ words, stop }) => {
          const kept = words.extend("nth", z.int(), () => ++seen).join(stop, { on: { value: "value" }, kind: "anti" });
          const total = kept.aggregate((a) => ({ words: a.count() }));
          return { output: kept.sortBy({ value: "asc" }).write(to.csv()), total: total.write(to.jsonl()) };
        },
      });`,
  });
  await bundleJob(folder);
  const { default: flow } = await import(join(folder, "generated/index.ts"));
  const inputs = { words: [...["c", "the", "b", "a"].entries()], stop: [[0, "the"]] };
  const fresh = await testJob(flow).run({ inputs, maps: 2 });
  expect(fresh.text).toBe("value,nth\na,2\nb,1\nc,1\n");
  expect(fresh.outputs.total).toEqual([[null, { words: 3 }]]);
  const shared = await testJob(flow, { freshModules: false }).run({ inputs, maps: 2 });
  expect(shared.text).toBe("value,nth\na,4\nb,3\nc,1\n");
});
