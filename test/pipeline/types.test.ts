import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { packageRoot } from "../../runtime/base/package-info.js";
import { typeCheck } from "../../runtime/project/type-check.js";
import { makeFolder } from "../support/project.js";

const PREAMBLE = `import { defineFlow, defineJob, definePipeline, from, to } from "millrace";
import * as z from "zod";
const counts = { key: z.string(), value: z.int() };
const Row = z.object({ id: z.int() });
const count = defineJob({ name: "a", input: from.text(), output: to.text(counts), counters: ["docs"],
  outputs: { rows: to.jsonl({ value: z.object({ id: z.int(), more: z.string() }) }), texts: to.text({ key: z.string(), value: z.string() }),
    numbers: to.text({ key: z.int(), value: z.int() }), maybe: to.text({ key: z.string(), value: z.int().nullable() }),
    keyless: to.text({ key: z.null(), value: z.int() }) } });
const add = defineJob({ name: "b", input: from.keyValue(counts), output: to.text(counts) });
const byId = defineJob({ name: "b", input: from.keyValue({ key: z.int(), value: z.int() }), output: to.text(counts) });
const scale = defineJob({ name: "c", input: from.keyValue(counts), output: to.text(counts), params: z.object({ by: z.number() }) });
const look = defineJob({ name: "d", input: from.jsonl({ value: Row }), side: { table: from.keyValue(counts) }, output: to.text() });
const both = defineJob({ name: "e", inputs: { left: from.keyValue(counts), right: from.text() }, output: to.text() });
const tally = defineFlow({ name: "f", input: from.jsonl({ value: Row }), counters: ["seen"], params: z.object({ least: z.int().default(0) }),
  build: (rows) => ({ output: rows.groupBy("id").aggregate((a) => ({ n: a.count() })).write(to.csv()),
    last: rows.aggregate((a) => ({ id: a.max("id") })).write(to.csv()), renamed: rows.rename({ id: "n" }).write(to.csv()) }) });
const pair = defineFlow({ name: "g", inputs: { left: from.csv({ value: Row }), right: from.keyValue(counts) },
  build: ({ left, right }) => right.join(left, { on: { value: "id" } }).write(to.text(counts)) });`;

const step = (job, options) => `return p.step("s", ${job}, { ${options} });`;

const tallied = 'const t = await p.step("t", tally, { input: p.input });';

/** `$` stands for the accepted text and then for the rejected one. */
const cases = [
  ["an edge's value", step("add", "input: a.$"), "output", "outputs.texts"],
  ["an edge's key", step("add", "input: a.$"), "output", "outputs.numbers"],
  ["an edge that may be null", step("add", "input: a.$"), "output", "outputs.maybe"],
  ["an edge without a key", step("byId", "input: a.outputs.$"), "numbers", "keyless"],
  ["one of several edges", step("add", "input: [a.output, a.$]"), "output", "outputs.texts"],
  ["a step in place of its output", step("add", "input: a$"), ".output", ""],
  ["an output's name", step("look", "input: a.outputs.$, side: { table: a.output }"), "rows", "row"],
  ["a side input's type", step("look", "input: p.input, side: { table: a.$ }"), "output", "outputs.texts"],
  ["a missing side input", step("look", "input: p.input, $"), "side: { table: p.side.extra }", ""],
  ["a missing input", step("both", "inputs: { left: a.output, $ }"), "right: p.input", ""],
  ["a parameter's type", step("scale", "input: a.output, params: { by: $ }"), "p.params.factor", '"2"'],
  ["a missing parameter", step("scale", "input: a.output, $"), "params: { by: 1 }", ""],
  ["an unknown parameter", step("scale", "input: a.output, params: { by: 1, $ }"), "", "times: 2"],
  ["a counter's name", step("scale", "input: a.output, params: { by: a.counters.$ }"), "docs", "doc"],
  ["a pipeline's parameter", step("scale", "input: a.output, params: { by: p.params.$ }"), "factor", "fact"],
  ["what is read", "const n: $ | undefined = (await a.output.toMap()).get('x'); return a;", "number", "string"],
  ["a job's edge to a flow", step("tally", "input: a.outputs.$"), "rows", "keyless"],
  ["a field that a flow's edge lacks", tallied + step("tally", "input: t.$"), "output", "outputs.renamed"],
  ["a field that may be null", tallied + step("tally", "input: t.$"), "output", "outputs.last"],
  ["one of a flow's inputs", tallied + step("pair", "inputs: { left: t.output, right: $.output }"), "a", "t"],
  ["a flow's parameter", step("tally", "input: p.input, params: { least: $ }"), "1", '"1"'],
  ["a flow's counter", tallied + step("scale", "input: a.output, params: { by: t.counters.$ }"), "seen", "docs"],
  ["a flow's rows", `${tallied} const n: $ = (await t.output.toArray())[0][1].n; return t;`, "number", "string"],
  [
    "a flow's edge to a job",
    `const g = await p.step("g", pair, { inputs: { left: p.input, right: a.output } }); ${step("$", "input: g.output")}`,
    "add",
    "byId",
  ],
  ["what is returned", "return a$;", "", ".counters"],
];

const source = (body) => `${PREAMBLE}
export default definePipeline({ name: "p", side: ["extra"], params: z.object({ factor: z.number().default(1) }), async run(p) {
  const a = await p.step("a", count, { input: p.input });
  ${body}
} });`;

const testSource = (body) => `import { testJob } from "millrace/testing";
import join from "${join(packageRoot, "jobs/join/generated/index.js")}";
import visits from "${join(packageRoot, "jobs/visits/generated/index.js")}";
${body}`;

const testCases = [
  ["a test's record", "await testJob(visits).run({ input: [[0, { user: 'u', ts: $ }]] });", "1", "'1'"],
  ["a test's parameter", "await testJob(visits).run({ input: [], params: { $: 1 } });", "gap", "gaps"],
  ["a test's input name", "await testJob(join).run({ inputs: { $: [] } });", "orders", "order"],
  [
    "a test's output",
    "const n: $ = (await testJob(visits).run({ input: [] })).output[0][1].visits;",
    "number",
    "string",
  ],
  ["a mapper's output", "const n: $ = (await testJob(visits).map({ input: [] })).output[0][0].ts;", "number", "string"],
  ["a reducer's input", "await testJob(visits).reduce({ input: [[{ user: 'u', ts: 1 }, $]] });", "[1]", "1"],
];

const all = [...cases.map((one) => [...one, source]), ...testCases.map((one) => [...one, testSource])];
let errors: string[];

beforeAll(() => {
  const files = all.flatMap(([, body, accepted, rejected, wrap], index) => [
    [`accepted-${index}.ts`, wrap(body.replace("$", accepted))],
    [`rejected-${index}.ts`, wrap(body.replace("$", rejected))],
  ]);
  const folder = makeFolder(Object.fromEntries(files));
  errors = typeCheck(files.map(([name]) => join(folder, name)));
});

test.each(all.map(([name], index) => [name, index]))("the compiler checks %s", (_, index) => {
  expect(errors.filter((error) => error.includes(`accepted-${index}.ts`))).toEqual([]);
  expect(errors.filter((error) => error.includes(`rejected-${index}.ts`))).toHaveLength(1);
});
