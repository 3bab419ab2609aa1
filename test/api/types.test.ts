/** The types of `run` and `read`. Each `@ts-expect-error` is itself an error unless its line is refused. */
import { join } from "node:path";
import { expect, test } from "vitest";
import { typeCheck } from "../../runtime/project/type-check.js";
import { makeFolder } from "../support/project.js";

const PROGRAM = `
import { defineFlow, defineJob, definePipeline, from, to } from "millrace";
import { read, run, type RunOptions, type RunResult, type RunSummary } from "millrace/runtime";
import * as z from "zod";

type Same<A, B> = (<T>() => T extends A ? 1 : 2) extends <T>() => T extends B ? 1 : 2 ? true : false;
declare function rowsOf<Row>(rows: AsyncIterable<Row>): <Wanted>(...wrong: Same<Row, Wanted> extends true ? [] : [Row]) => void;

const Order = z.object({ id: z.int(), at: z.date() });
const job = defineJob({
  name: "job",
  inputs: { orders: from.csv({ value: Order }), refunds: from.jsonl({ value: Order }) },
  side: { rates: from.keyValue() },
  output: to.text({ key: z.string(), value: z.int() }),
  outputs: { late: to.csv({ value: Order }) },
  params: z.object({ since: z.date(), limit: z.int().default(3) }),
  counters: ["skipped"],
});
const given = { job, input: { orders: "o", refunds: ["r"] }, side: { rates: "x" }, params: { since: new Date() } };
const result: RunResult<typeof job> = await run({ ...given, output: { output: "a", late: "b" }, overwrite: true });
rowsOf(result.output)<{ key: string; value: number }>();
rowsOf(result.read("late"))<{ id: number; at: Date }>();
result.counters.skipped + result.counters.MAP_INPUT_RECORDS + result.counters["outputs.late"];
// @ts-expect-error
result.counters.madeUp;
// @ts-expect-error
result.read("madeUp");
// @ts-expect-error
run({ ...given, input: { orders: "o", refunds: "r", madeUp: "m" } });
// @ts-expect-error
run({ ...given, input: { orders: "o" } });
// @ts-expect-error
run({ ...given, input: "o" });
// @ts-expect-error
run({ ...given, side: { rates: "x", madeUp: "m" } });
// @ts-expect-error
run({ ...given, side: undefined });
// @ts-expect-error
run({ ...given, output: { madeUp: "m" } });
// @ts-expect-error
run({ ...given, params: { since: new Date(), madeUp: 1 } });
// @ts-expect-error
run({ ...given, params: { since: 3 } });
// @ts-expect-error
run({ ...given, params: {} });
// @ts-expect-error
run({ ...given, madeUp: true });

const flow = defineFlow({
  name: "flow",
  input: from.csv({ value: Order }),
  counters: ["odd"],
  build: (orders) => ({
    output: orders.groupBy("id").aggregate((a) => ({ n: a.count() })).write(to.csv()),
    all: orders.write(to.parquet()),
  }),
});
const ofFlow = await run({ job: flow, input: ["a", "b"], onProgress: ({ stages }) => stages.length });
rowsOf(ofFlow.output)<{ id: number; n: number }>();
rowsOf(ofFlow.read("all"))<{ id: number; at: Date }>();
ofFlow.counters.odd;
// @ts-expect-error
ofFlow.counters.skipped;
// @ts-expect-error
run({ job: flow });
// @ts-expect-error
run({ job: flow, input: { madeUp: "m" } });
// @ts-expect-error
run({ job: flow, input: "a", params: { madeUp: 1 } });
// @ts-expect-error
run({ job: flow, input: "a", side: { madeUp: "m" } });

const pipeline = definePipeline({
  name: "pipeline",
  inputs: ["sales"],
  params: z.object({ rounds: z.int().default(1) }),
  run: async (p) => p.step("one", flow, { input: p.inputs.sales }),
});
const ofPipeline = await run({ job: pipeline, input: { sales: "s" } });
rowsOf(ofPipeline.output)<{ id: number; n: number }>();
rowsOf(ofPipeline.read("all"))<{ id: number; at: Date }>();
ofPipeline.counters.odd;
// @ts-expect-error
ofPipeline.counters.madeUp;
// @ts-expect-error
run({ job: pipeline, input: { madeUp: "s" } });
// @ts-expect-error
run({ job: pipeline, input: { sales: "s" }, params: { rounds: "3" } });

const bare = definePipeline({ name: "bare", run: async (p) => (await p.step("one", flow, { input: p.input })).output });
rowsOf((await run({ job: bare, input: "s" })).output)<{ id: number; n: number }>();
// @ts-expect-error
run({ job: bare, input: "s", params: { madeUp: 1 } });

declare const options: RunOptions;
const summaries: RunSummary[] = [await run(options), await run({ job: "jobs/x", input: { any: "a" }, params: { any: 1 } })];
summaries[0].counters.anything;
// @ts-expect-error
run({ job: "jobs/x", madeUp: true });

rowsOf(read(from.text(), "a"))<string>();
rowsOf(read(job.inputs.orders, ["a"]))<{ id: number; at: Date }>();
rowsOf(read(from.keyValue({ value: z.string().transform(Number) }), "a"))<{ key: string; value: number }>();
// @ts-expect-error
read(job.output, "a");
`;

test("inputs, parameters, outputs, counters and rows have the job's types, and made-up ones do not compile", () => {
  expect(typeCheck([join(makeFolder({ "program.ts": PROGRAM }), "program.ts")])).toEqual([]);
});
