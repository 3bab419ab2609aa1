/** Describes a pipeline from the reports of its steps. */
import { addCounters } from "../base/index.js";
import type { Counters } from "../job/index.js";
import type { PipelineResult, RunReport } from "../ledger/index.js";
import { labelOf } from "./layout.js";

const KEPT_STEPS = 500;
const KEPT_PARTITIONS = 32;
const KEPT_NOTES = 10;
const KEPT_ATTEMPTS = 500;
const KEPT_FAILURES = 50;

type Steps = readonly (readonly [name: string, report: RunReport])[];

/** Counters are summed, but for the bytes of intermediate files. */
export function resultOfSteps(steps: Steps): PipelineResult {
  const { BYTES_WRITTEN, ...counters } = steps.reduce<Counters>(
    (total, [, step]) => addCounters(total, step.counters),
    {},
  );
  // A step's note on its bad records points into the work directory. The pipeline makes its own.
  const notesOf = ({ notes, rejected }: RunReport) => notes.slice(rejected ? 1 : 0);
  const recent = steps.slice(-KEPT_STEPS);
  return {
    counters,
    attempts: recent.flatMap(([step, { attempts }]) => attempts.map((one) => inStep(step, one))).slice(-KEPT_ATTEMPTS),
    failures: recent.flatMap(([step, { failures }]) => failures.map((one) => inStep(step, one))).slice(-KEPT_FAILURES),
    notes: steps.flatMap(([name, step]) => notesOf(step).map((note) => `Step ${name}: ${note}`)).slice(0, KEPT_NOTES),
    steps: recent.map(([name, { job, state, submittedAt, seconds, stages, counters, hotKeys, partitions }]) => {
      const largest = partitions
        .toSorted((a, b) => b.records - a.records)
        .slice(0, KEPT_PARTITIONS)
        .sort((a, b) => a.index - b.index);
      return { name, job, state, submittedAt, seconds, stages, counters, hotKeys, partitions: largest };
    }),
  };
}

/** Its `stages` are those of the steps that have not finished. */
export function reportOfSteps(blank: RunReport, steps: Steps): RunReport {
  const unfinished = steps.filter(([, { state }]) => state !== "succeeded");
  return {
    ...blank,
    ...resultOfSteps(steps),
    stages: unfinished.flatMap(([step, { stages }]) => stages.map((stage) => ({ ...stage, step }))),
  };
}

/** Names the task as `STEP/m-00003`. */
export function inStep<Item extends { readonly task?: string }>(step: string, item: Item): Item {
  return item.task === undefined ? item : { ...item, task: `${labelOf(step)}/${item.task}` };
}
