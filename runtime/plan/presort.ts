/** Finds the stages of a flow that can write a `sortBy`'s rows in ranges as they read them, which saves a shuffle. */

import type { Reach } from "../../dsl/flow/layout.js";
import { inputsOf } from "../../dsl/job.js";
import { readSchema } from "../../dsl/read-schema.js";
import type { FileSplit, Split } from "../formats/index.js";
import type { Assignment, PlannedFlowStage, StepSettings, WiredJob } from "../job/index.js";

const MAX_PROBES = 32;
/** The head of a split of these costs one small read. */
const LINE_FORMATS: readonly unknown[] = ["text", "key-value", "csv", "jsonl"];

/** The stage must lead from its input to the sort alone, through none of the user's code, so that its sample repeats. */
export function planPresort(
  job: WiredJob,
  reach: Reach,
  assignments: readonly Assignment[],
  ranges: number,
  formats: StepSettings["formats"],
): PlannedFlowStage["presort"] {
  if (assignments.length < 2) return undefined;
  const [exchange] = reach.exchanges;
  const isAlone = reach.exchanges.size === 1 && reach.outputs.size === 0 && exchange.role === "gathered";
  if (!isAlone || [...reach.operators.keys()].some(({ kind }) => kind !== "read" && kind !== "where")) return undefined;
  const { input } = assignments[0];
  const { format, key, value } = inputsOf(job.declaration)[input];
  const runsZod = [key, value].some((schema) => schema && readSchema(schema, input).needsZod);
  const splits = assignments.flatMap(({ splits }) => splits).filter(opensQuickly);
  if (runsZod || formats?.inputs?.[input] || !LINE_FORMATS.includes(format) || splits.length === 0) return undefined;
  const count = Math.min(MAX_PROBES, splits.length);
  const probes = Array.from({ length: count }, (_, at) => splits[Math.floor((at * splits.length) / count)]);
  return { exchange: exchange.id, probes, ranges };
}

function opensQuickly({ compression, start, member, sequential }: Split & Partial<FileSplit>): boolean {
  return !member && !sequential && (!compression || start === 0);
}
