import { isAsyncFunction } from "node:util/types";
import type { Emitter } from "../../dsl/context.js";
import { ownField, testOf } from "../codec/index.js";
import type { FieldTest } from "../formats/index.js";
import { testsOfMapper, type WiredJob, type WiredStage } from "../job/index.js";
import type { RunnableStage } from "./calls/call.js";

const IDENTITY: WiredStage = {
  run: (key, value, ctx) => (ctx as Emitter<unknown, unknown>).emit(key, value),
};

/** An input's mapper, behind its `where`, and with the loop over columns if the input has one. */
export function mapperStageOf(job: WiredJob, input: string, params: unknown): RunnableStage {
  const { mapper = IDENTITY, columns } = job.inputs[input];
  const tests = testsOfMapper(job, input, params);
  const run = tests ? behindTests(mapper.run, tests) : mapper.run;
  return {
    ...mapper,
    run,
    batches: columns && { fields: columns.fields, run: (rows, ctx) => columns.each(rows, run, ctx) },
  };
}

/** A format may leave out the records that fail, but need not. */
function behindTests(map: WiredStage["run"], tests: readonly FieldTest[]): WiredStage["run"] {
  const fields = tests.map(({ field }) => field);
  const passes = tests.map(({ comparisons, node }) => testOf(comparisons, node));
  const run: WiredStage["run"] = (key, value, ctx) => {
    for (let at = 0; at < fields.length; at++) if (!passes[at](ownField(value as object, fields[at]))) return undefined;
    return map(key, value, ctx);
  };
  return isAsyncFunction(map) ? async (key, value, ctx) => run(key, value, ctx) : run;
}
