import { join } from "node:path";
import { verify } from "millrace/runtime";
import { expect, test } from "vitest";
import { packageRoot } from "../../runtime/base/package-info.js";
import { compareOutputs } from "../../runtime/testing/verify/compare.js";
import { makePipeline } from "../pipeline/steps.js";
import { jobSource, makeFolder } from "../support/project.js";
import { millrace } from "../support/run.js";

const lines = (count, line) => Array.from({ length: count }, (_, n) => `${line(n)}\n`).join("");
const fileOf = (text) => join(makeFolder({ "in.txt": text }), "in.txt");
const input = fileOf(lines(60, (n) => `k${n % 5}\t${(n * n) % 17}.1`));

/** A sum by key, with one fault for each value of `--param fault`. */
const job = makeFolder({
  "job.ts": jobSource(
    `input: from.keyValue({ key: z.string(), value: z.number() }), params: z.object({ fault: z.string() }), counters: ["seen"],
     shuffle: { key: z.object({ name: z.string(), odd: z.boolean() }), value: z.number(), groupBy: ["name"], combine: true, partition: "custom" },
     output: to.text({ key: z.string(), value: z.number() })`,
    'import * as z from "zod";',
  ),
  "shared.ts": "export const shared = { fault: '', records: 0, keys: 0 };",
  "mapper.ts": `import { shared } from "./shared.js";
    export const setup = async (ctx) => { shared.fault = ctx.params.fault; shared.tasks = (await ctx.perProcess(ctx.task.id, () => [])).push(0);
      if (["setups", "mean"].includes(shared.fault)) ctx.count("seen");
      return { previous: 0 }; };
    export const map = (name, n, ctx) => {
      const extra = { random: () => Math.random(), year: () => new Date().getFullYear(), counter: () => shared.records++,
        previous: () => ctx.state.previous, attempt: () => ctx.task.attempt, tasks: () => shared.tasks }[ctx.params.fault]?.() ?? 0;
      ctx.state.previous = n;
      if (ctx.params.fault === "none") ctx.count("seen", n);
      if (ctx.params.fault === "stuck") return new Promise(() => {});
      ctx.emit({ name, odd: ctx.params.fault === "split" && n > 5 }, n + extra);
    };`,
  "combiner.ts": `import { shared } from "./shared.js";
    export const combine = (_, values) =>
      shared.fault === "count" ? values.length : values.reduce((a, b) => a + b) / (shared.fault === "mean" ? values.length : 1);`,
  "partitioner.ts":
    "let calls = 0; export const partition = ({ name }, reducers, { params }) => (params.fault === 'split' ? calls++ : name.charCodeAt(1)) % reducers;",
  "reducer.ts": `import { shared } from "./shared.js";
    export const setup = (ctx) => { shared.fault = ctx.params.fault; };
    export const reduce = ({ name }, values, ctx) => {
      const all = [...values];
      const sum = all.reduce((a, b) => a + b);
      if (ctx.params.fault === "values") ctx.count("seen", all.length);
      ctx.emit(name, { mean: sum / all.length, count: all.length, rank: shared.keys++, lottery: Math.random() }[ctx.params.fault] ?? sum);
    };`,
});

test.each([
  ["mean", "with the combiner run many times", /combiner.*mean/, 3],
  ["count", "with the combiner run once", /combiner/, 2],
  ["random", "a second time", /mapper.*random/, 1],
  ["lottery", "a second time", /reducer.*random/, 1],
  ["year", "on another day", /mapper depends on the clock/, 1],
  ["counter", "in 3 splits", /mapper carries state/, 2],
  ["previous", "in 3 splits", /mapper carries state/, 2],
  ["rank", "with 2 reducers", /reducer carries state/, 2],
  ["split", "with 2 reducers", /partitioner splits a group/, 2],
  ["attempt", "with every task retried", /mapper.*attempt/, 1],
  ["tasks", "with every task retried", /mapper keeps state/, 1],
  ["setups", "in 3 splits", /output is the same.*a counter is not/, 2],
  ["values", "with the combiner run once", /output is the same.*a counter is not/, 2],
])("the fault %s shows %s, with its cause and the fewest records", async (fault, trial, cause, records) => {
  const { passed, jobs } = await verify({ job, input, params: { fault } });
  expect(passed).toBe(false);
  expect(jobs[0].finding).toMatchObject({ trial, cause: expect.stringMatching(cause), records });
});

test("a split group is found when the number of reducers is fixed", async () => {
  const { jobs } = await verify({ job, input, params: { fault: "split" }, reducers: 3 });
  expect(jobs[0].finding.error).toMatch(/sends the group { name: 'k\d' } to both/);
});

test("files whose names differ only in case pass, and a discarded dataset does not", async () => {
  const named = makeFolder({
    "job.ts": jobSource(
      `input: from.keyValue(), map: "identity", shuffle: { key: z.string(), value: z.string() }, output: to.text()`,
    ),
    "reducer.ts": "export const reduce = (key, values, ctx) => ctx.file(key).emit(null, [...values].join());",
  });
  expect((await verify({ job: named, input: fileOf("US\t1\nus\t2\nUs\t3\n") })).passed).toBe(true);
  const reuse = `const { output } = await p.step("count", count, { input: p.input });
    await p.discard(output); return p.step("add", add, { input: output });`;
  await expect(
    verify({ job: makePipeline({ reuse }), input: fileOf("a b\n"), params: { plan: "reuse" } }),
  ).rejects.toThrow("after p.discard");
});

test("float sums and counters that differ only by rounding pass every trial", async () => {
  const { passed, jobs } = await verify({ job, input, params: { fault: "none" } });
  expect(jobs[0].trials.map(({ result }) => result)).toEqual(Array(10).fill("same"));
  expect(passed).toBe(true);
});

test.each([
  ["word-count", join(packageRoot, "jobs/word-count/sample.txt")],
  ["page-rank", join(packageRoot, "jobs/page-rank/sample.txt")],
  ["sort", input],
  ["stations", fileOf(lines(40, (n) => `s${n % 3} reading ${n}`))],
  ["station-stats", fileOf(lines(40, (n) => `s${n % 3};${n}.5`))],
  ["visits", fileOf(lines(40, (n) => JSON.stringify({ user: `u${n % 3}`, ts: (n * 7919) % 20000 })))],
  [
    "join",
    { customers: fileOf(lines(9, (n) => `${n},name,NZ`)), orders: fileOf(lines(40, (n) => `${n},${n % 11},5,note`)) },
  ],
])("the example %s passes", async (name, input) => {
  const { passed, jobs } = await verify({ job: join(packageRoot, "jobs", name), input });
  expect(jobs).toHaveLength(name === "page-rank" ? 3 : 1);
  expect(jobs.flatMap(({ finding }) => finding ?? [])).toEqual([]);
  expect(passed).toBe(true);
});

test("a pipeline's steps keep to --reducers, and its mistakes are those of a run", async () => {
  const counted = 'const counted = await p.step("count", count, { input: p.input });';
  const job = makePipeline({
    chain: `${counted} return p.step("add", add, { input: [counted.output, counted.output] });`,
    twice: `${counted} return p.step("count", count, { input: p.input });`,
  });
  const options = { job, input: fileOf("a b a\n"), reducers: 2 };
  const { jobs } = await verify({ ...options, params: { plan: "chain" } });
  expect(jobs.map(({ records }) => records)).toEqual([1, 2]);
  expect(jobs[0].trials.filter(({ name }) => name.endsWith("reducers"))).toEqual([]);
  await expect(verify({ ...options, params: { plan: "twice" } })).rejects.toThrow("Two steps have this name");
});

test("two large outputs that differ everywhere are compared without trying every pair", () => {
  const result = (start) => ({ output: Array.from({ length: 1e5 }, (_, n) => [start + n, 1]), files: {}, outputs: {} });
  expect(compareOutputs(result(0), result(1e6)).expected[0]).toBe("0 -> 1");
});

test("the command explains a job that never finishes, and a parameter that is given twice", async () => {
  const args = ["verify", job, "--input", input, "--param", "fault=stuck"];
  expect(await millrace(args)).toMatchObject({ status: 1, stderr: expect.stringMatching("never ends") });
  const twice = await millrace([...args, "--param", "fault=none"]);
  expect(twice).toMatchObject({ status: 2, stderr: expect.stringMatching("--param fault is given more than once") });
});

test("the command's status is 0 for a pass, 1 for a difference and 2 for nothing to verify", async () => {
  const [good, bad, empty] = await Promise.all(
    [
      ["none", input],
      ["mean", input],
      ["none", fileOf("")],
    ].map(([fault, file]) => millrace(["verify", job, "--input", file, "--param", `fault=${fault}`])),
  );
  expect([good.status, bad.status, empty.status]).toEqual([0, 1, 2]);
  expect(bad.stdout).toMatch(
    /has 3 records:\n( {2}"k\d" -> .*\n){3}Only a plain run gives:\n {2}"k\d" -> .*Likely cause: The combiner/s,
  );
});
