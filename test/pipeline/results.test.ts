import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { status } from "millrace/runtime";
import { expect, test } from "vitest";
import { makeFolder } from "../support/project.js";
import { millrace, readOutput, runJob } from "../support/run.js";
import { COUNTS, job, makePipeline } from "./steps.js";

const RICH = `z.object({ at: z.date(), id: z.int64(), tags: z.set(z.string()), byDay: z.map(z.int(), z.number()),
  note: z.string().optional(), either: z.union([z.object({ a: z.int() }), z.object({ b: z.set(z.int()) })]) })`;
const counted = 'const counted = await p.step("count", count, { input: p.input });';

const pipeline = makePipeline(
  {
    chain: `${counted} return p.step("add", add, { input: counted.output, params: { by: counted.counters.REDUCE_INPUT_GROUPS } });`,
    one: 'return p.step("count", count, { input: p.input });',
    awaited: `${counted} return counted;`,
    helper: `const counted = await (async () => p.step("count", count, { input: p.input }))();
      return p.step("add", add, { input: counted.output });`,
    chained: `const first = p.step("count", count, { input: p.input });
      first.then((step) => step.output.toArray());
      return first;`,
    loop: `${counted} let last = counted;
      for (let round = 1; ; round++) {
        const next = await p.step("round " + round, add, { input: last.output });
        await p.discard(last.output);
        last = next;
        if (next.counters.small === 0) break;
      }
      const left = fs.readdirSync(gate, { recursive: true }).filter((name) => /data.[mr]-\\d/.test(name));
      // The last round's output, and the long words.
      if (left.length !== 2) throw new Error("Left: " + left);
      return last.output;`,
    together: `${counted}
      const both = await Promise.all([["a", "b"], ["b", "a"]].map(([name, until]) =>
        p.step(name, add, { input: counted.output, params: { gate, name, until } })));
      return p.step("union", add, { input: both.map((step) => step.output) });`,
    wide: `const steps = Array.from({ length: 20 }, (_, n) => p.step("count-" + n, count, { input: p.input }));
      return p.step("union", add, { input: (await Promise.all(steps)).map((step) => step.output) });`,
    side: `${counted}
      const by = (await counted.output.toMap()).get("be") + counted.outputs.long.records + p.params.since[0].getTime();
      p.keep("long-words", counted.outputs.long);
      return p.step("look", look, { input: counted.outputs.long, side: { counts: counted.output }, params: { by } });`,
    rich: `const made = await p.step("rich", rich, { input: p.input });
      const [[, value]] = await made.output.toArray();
      if (!(value.tags.has("x") && value.byDay.get(1) === 0.5 && value.either.b.has(2) && value.id === 2n ** 62n)) throw new Error("changed");
      return made;`,
    alike: `await Promise.all(["清洗", "汇总"].map((name) => p.step(name, count, { input: p.input })));
      return p.step("add", add, { input: (await p.step("count", count, { input: p.input })).output });`,
    twice: `${counted} return p.step("count", count, { input: p.input });`,
    nothing: `${counted}`,
    throws: `${counted} throw new RangeError("no good");`,
    stuck: "await new Promise(() => {});",
    unawaited: 'return p.step("add", add, { input: p.step("count", count, { input: p.input }) });',
    discarded: `${counted} await p.discard(counted.output); return p.step("add", add, { input: counted.output });`,
    wrongParam: `${counted} return p.step("add", add, { input: counted.output, params: { by: "x" } });`,
    keyless: `${counted} return p.step("add", add, { input: counted.outputs.long });`,
  },
  {
    "look/job.ts":
      job(`input: from.csv({ value: z.object({ word: z.string() }) }), side: { counts: from.keyValue({ ${COUNTS} }) },
      params: z.object({ by: z.int() }), output: to.text({ ${COUNTS} })`),
    "look/mapper.ts": `export const setup = (ctx) => ctx.side.counts.toMap();
      export const map = (_, { word }, ctx) => ctx.emit(word, ctx.state.get(word) + ctx.params.by);`,
    "rich/job.ts": job(
      `input: from.text(), shuffle: { key: z.string(), value: z.null() }, output: to.jsonl({ value: ${RICH}, compression: "gzip", lazy: false })`,
    ),
    "rich/mapper.ts": "export const map = (_, line, ctx) => ctx.emit(line, null);",
    "rich/reducer.ts": `export const reduce = (line, _, ctx) => ctx.file("by", line).emit(null,
      { at: new Date(5), id: 2n ** 62n, tags: new Set(["x"]), byDay: new Map([[1, 0.5]]), either: { b: new Set([2]) } });`,
  },
);
const files = { "in.txt": "to be or not to be\nquestion\n" };
const runPlan = (plan, options = {}) => runJob(pipeline, { files, ...options, params: { plan, ...options.params } });

test("the returned step lands in --output, and nothing else is left", async () => {
  const { summary, files } = await runPlan("chain");
  expect(files).toEqual({ "part-m-00000": "be\t7\nnot\t6\nor\t6\nquestion\t6\nto\t7\n" });
  expect(summary.steps).toMatchObject([
    { name: "count", state: "succeeded" },
    { name: "add", counters: { small: 0 } },
  ]);
  expect(summary.notes).toEqual([expect.stringMatching(/"long" of the step "count" was neither read nor delivered/)]);
  expect(readdirSync(join(summary.workDir, "runs"))).toEqual([]);
});

test.each([
  ["one", "count"],
  ["awaited", "count"],
  ["rich", "rich"],
])("the pipeline %s writes the very files that its job writes alone", async (plan, name) => {
  const options = { files, reducers: 3 };
  const [alone, piped] = await Promise.all([runJob(join(pipeline, name), options), runPlan(plan, options)]);
  const contents = ({ output, files }) =>
    Object.keys(files).map((file) => [
      file,
      `${(file.endsWith(".gz") ? gunzipSync : Buffer.from)(readFileSync(join(output, file)))}`,
    ]);
  expect(contents(piped).length).toBeGreaterThan(2);
  expect(contents(piped)).toEqual(contents(alone));
});

test.each([
  ["one", ["map", "reduce"]],
  ["helper", ["map"]],
  ["awaited", ["deliver"]],
  ["chained", ["deliver"]],
])("a step that nothing can read writes the output itself: %s", async (plan, stages) => {
  const { summary, lines } = await runPlan(plan);
  expect(summary.stages.map(({ name }) => name)).toEqual(stages);
  expect(lines).toContain(plan === "helper" ? "be\t3" : "be\t2");
});

test("a loop ends on a counter, and frees what it discards", async () => {
  const workDir = makeFolder();
  const { summary, lines } = await runPlan("loop", { workDir, params: { gate: workDir } });
  expect(summary.steps.map(({ name }) => name)).toEqual(["count", "round 1", "round 2", "round 3", "round 4"]);
  expect(lines).toContain("or\t5");
});

test("twenty steps at once draw no warning from Node", async () => {
  const places = ["-i", makeFolder(files), "-o", "out"];
  const { status, stderr } = await millrace(["run", pipeline, ...places, "--param=plan=wide", "--concurrency=1"]);
  expect([status, stderr]).toEqual([0, expect.not.stringContaining("Warning")]);
});

test("independent steps run side by side, and one input can take both their outputs", async () => {
  const { lines } = await runPlan("together", { concurrency: 2, params: { gate: makeFolder() } });
  expect(lines.filter((line) => line === "be\t4")).toHaveLength(2);
});

test("a step's output can be a side input, be read by the function, and be kept", async () => {
  const { files } = await runPlan("side", { params: { since: [new Date(10)] } });
  expect(files).toEqual({
    "part-m-00000": "question\t14\n",
    "long-words/long-r-00000.csv": expect.stringMatching(/^word\r?\nquestion/),
  });
});

test("no records in give no records out", async () => {
  const { files, output } = await runPlan("chain", { files: { "in.txt": "" } });
  expect(files).toEqual({});
  expect(existsSync(join(output, "_SUCCESS"))).toBe(true);
});

test("an earlier step's bad records are kept in the output", async () => {
  const { files, summary } = await runPlan("chain", { files: { "in.txt": "good\nbad\n" }, maxBadRecords: 1 });
  expect(JSON.parse(files["_rejected/count-part-m-00000.jsonl"])).toMatchObject({ reason: "a bad line", raw: "bad" });
  expect(summary.rejected.records).toBe(1);
});

test("steps whose names no file name could hold are still told apart", async () => {
  const { files, summary } = await runPlan("alike", { files: { "in.txt": "bad\n" }, maxBadRecords: 1 });
  const { attempts } = await status(summary.runId, { workDir: summary.workDir, redis: false });
  const labels = new Set(attempts.flatMap(({ task }) => /^(.*)\/m-/.exec(task)?.[1] ?? []));
  labels.delete("add");
  expect(labels.size).toBe(3);
  expect(Object.keys(files)).toEqual([...labels].map((label) => `_rejected/${label}-part-m-00000.jsonl`).sort());
});

test("an existing output is refused before any step, survives a failure, and is replaced by --overwrite", async () => {
  const { output, files: before } = await runPlan("one");
  await expect(runPlan("chain", { output })).rejects.toMatchObject({
    name: "UsageError",
    message: expect.stringMatching("--overwrite"),
  });
  await expect(runPlan("throws", { output, overwrite: true })).rejects.toThrow(/no good\n +at .*pipeline\.ts:\d+/);
  await expect(runPlan("chain", { output, overwrite: true, input: output })).rejects.toThrow(/is also an input/);
  expect(readOutput(output)).toEqual(before);
  expect(Object.keys((await runPlan("chain", { output, overwrite: true })).files)).toEqual(["part-m-00000"]);
});

test("--sample tries a pipeline on its first records", async () => {
  const { summary, files } = await runPlan("chain", { sample: 1 });
  expect(summary.sample).toEqual([{ file: "part-m-00000", text: "be\t6\nnot\t5\nor\t5\nto\t6\n" }]);
  expect(files).toEqual({});
});

test.each([
  ["twice", /Step "count": Two steps have this name.*\n +at .*pipeline\.ts:\d+/],
  ["nothing", /must return a step/],
  ["stuck", /awaits something that never ends/],
  ["unawaited", /await the step/],
  ["discarded", /used after p\.discard/],
  ["wrongParam", /Step "add": .*by.*in the step's params/s],
  ["keyless", /has no key/],
])("the mistake %s is explained, and leaves no output folder", async (plan, message) => {
  const output = join(makeFolder(), "out");
  await expect(runPlan(plan, { output })).rejects.toThrow(message);
  expect(existsSync(output)).toBe(false);
});

test("a pipeline takes named inputs, side inputs and parameters, and refuses wrong ones before it starts", async () => {
  const named = makePipeline(
    { both: 'return p.step("count", count, { input: [p.inputs.a, p.inputs.b, p.side.c] });' },
    {},
    'inputs: ["a", "b"], side: ["c"],',
  );
  const [a, b, c] = ["x", "x y", "y"].map((text) => makeFolder({ "in.txt": text }));
  const options = { input: [`a=${a}`, `b=${b}`], side: { c }, params: { plan: "both" } };
  expect((await runJob(named, options)).lines).toEqual(["x\t2", "y\t2"]);
  await expect(runJob(named, { ...options, input: { a } })).rejects.toThrow("needs --input b=PATH");
  const mistyped = runJob(named, { ...options, side: { c: join(c, "on.txt") } });
  await expect(mistyped).rejects.toMatchObject({
    name: "UsageError",
    message: expect.stringMatching("on.txt does not"),
  });
  await expect(runJob(named, { ...options, params: { plna: "both" } })).rejects.toThrow(/plan/);
  await expect(runJob(named, { ...options, params: {} })).rejects.toMatchObject({ name: "UsageError" });
});
