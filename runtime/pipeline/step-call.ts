/** What `p.step` takes and gives, in a run and under `verify` alike. */

import { type JobDeclaration, MAIN_INPUT } from "../../dsl/job.js";
import { STEP_COUNTERS, type Step } from "../../dsl/pipeline.js";
import { type Counters, MillraceError, refuseUnknownNames, showValue } from "../base/index.js";
import type { WiredJob } from "../job/index.js";
import type { StepCall } from "./dataset.js";

const MAX_NAME_CHARS = 200;
const STEP_OPTIONS = ["input", "inputs", "side", "params", "reducers", "splitSize"];

export interface GivenOptions {
  readonly input?: unknown;
  readonly inputs?: object;
  readonly side?: object;
  readonly params?: Readonly<Record<string, unknown>>;
  readonly reducers?: number;
  readonly splitSize?: number | string;
}

export function checkStepName(name: string, taken: { has(name: string): boolean }): void {
  if (typeof name !== "string" || name === "" || name.length > MAX_NAME_CHARS) {
    throw new MillraceError(`A step's name is a string of 1 to ${MAX_NAME_CHARS} characters.`);
  }
  if (taken.has(name))
    throw new MillraceError("Two steps have this name. In a loop, put the round's number in the name.");
}

/** The job's place in the bundle. */
export function jobIndexOf(declaration: JobDeclaration, jobs: readonly WiredJob[]): number {
  const index = jobs.findIndex((job) => (job.source ?? job.declaration) === declaration);
  if (index < 0) throw new MillraceError("Its job must be the default export of a job.ts or a flow.ts, as it is.");
  return index;
}

/** With `input` among the `inputs`, and nothing left out that has a default. */
export function stepOptionsOf(given: GivenOptions) {
  refuseUnknownNames("option", given, STEP_OPTIONS);
  const { input, inputs = input === undefined ? {} : { [MAIN_INPUT]: input }, side = {}, params = {} } = given;
  return { inputs, side, params, reducers: given.reducers, splitSize: given.splitSize };
}

/** `--reducers` is for the steps that have a shuffle, and no number of their own. */
export function reducersOf(
  { declaration: { shuffle }, flow }: WiredJob,
  own?: number,
  flag?: number,
): number | undefined {
  return own ?? (flow || (shuffle && shuffle.reducers === undefined) ? flag : undefined);
}

/** With a 0 for each counter that no task has touched. */
export function countersOf(job: JobDeclaration, counted: Counters): Step["counters"] {
  const zeros = [...STEP_COUNTERS, ...(job.counters ?? [])].map((counter) => [counter, 0]);
  return { ...Object.fromEntries(zeros), ...counted };
}

/** Names the step in an error that is meant for the user. */
export function inStep({ name, caller }: Pick<StepCall, "name" | "caller">, error: unknown): unknown {
  if (!(error instanceof MillraceError)) return error;
  return new MillraceError(`Step ${showValue(name)}: ${error.message}`, { cause: error.cause ?? caller });
}
