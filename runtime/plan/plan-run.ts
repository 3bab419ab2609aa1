/** Plans a run: what it was asked to do, where its outputs go, and its steps. Nothing is stored here. */

import { sha256 } from "../base/index.js";
import type { Split } from "../formats/index.js";
import {
  DATASET_FORMAT,
  type JobPlan,
  outputFormatsOf,
  type ParamsOwner,
  paramsOf,
  type StepSettings,
  type StoredParams,
  splitsIn,
  type WiredJob,
} from "../job/index.js";
import {
  type Paths,
  type PlannedStep,
  type RunPlan,
  type RunRequest,
  rejectedPrefixOf,
  stepLabel,
} from "../ledger/index.js";
import { DEFAULT_TASK_MEMORY } from "../pool/index.js";
import { destinationsOf, refuseOverlap, withDestinations } from "./destinations.js";
import { planJob } from "./plan-stages.js";

/** A process runs faster if it has seen only one job's code, which repays starting one from about this much input. */
const OWN_PROCESSES_BYTES = 32 * 2 ** 20;
/** A process holds on to the side inputs that it has read. */
const OWN_PROCESSES_SIDE_BYTES = 2 ** 20;

/** A job or a pipeline, loaded. */
export interface Program {
  readonly name: string;
  readonly jobs: readonly WiredJob[];
  /** The names that `--input` and `--side` take. */
  readonly inputs: readonly string[];
  readonly side: readonly string[];
  /** The input that a path with no name belongs to. */
  readonly soleInput?: string;
  readonly paramsOwner: ParamsOwner;
  /** Adds to a plan that has only its request whatever can be known before the run starts. */
  plan(opened: RunPlan): Promise<RunPlan>;
}

/** One use of a job. */
export interface StepRequest
  extends Pick<RunRequest, "input" | "side" | "params" | "reducers" | "splitSize" | "sample"> {
  readonly job: WiredJob;
  readonly jobIndex: number;
  /** The inputs whose paths are the files of datasets, each with the format of those. */
  readonly formats?: Pick<NonNullable<StepSettings["formats"]>, "inputs" | "side">;
  readonly place: Pick<PlannedStep, "id" | "name" | "position" | "isIntermediate" | "asked">;
}

export const UNNAMED_STEP: StepRequest["place"] = { id: "", position: Number.MAX_SAFE_INTEGER, isIntermediate: false };

export function jobProgram(job: WiredJob): Program {
  const inputs = Object.keys(job.inputs);
  return {
    name: job.declaration.name,
    jobs: [job],
    inputs,
    side: Object.keys(job.side ?? {}),
    soleInput: inputs.length === 1 ? inputs[0] : undefined,
    paramsOwner: job,
    async plan(opened) {
      const { params } = opened.request;
      const plan = await planOutputs(opened, job, params);
      const step = await planStep(plan, { ...plan.request, job, jobIndex: 0, place: UNNAMED_STEP });
      const { hasEmptyInput, hasSkippedInput } = step;
      return {
        ...plan,
        result: { steps: [step], closed: [], jobIndex: 0, params, hasEmptyInput, hasSkippedInput, notes: [] },
      };
    },
  };
}

/** Gives each output of the job whose result is the run's a destination, and has its format check that. */
export async function planOutputs(opened: RunPlan, job: WiredJob, params: StoredParams): Promise<RunPlan> {
  const outputs = await outputFormatsOf(job, { formats: { outputs: opened.request.outputFormats } });
  const plan = await withDestinations(opened, destinationsOf(opened, outputs));
  for (const [name, { format, options, key, value }] of Object.entries(outputs)) {
    const place = plan.destinations[name];
    const target = place && ("target" in place ? place.target : place.folder);
    if (target) await format.check?.(options, { target, key, value, params: paramsOf(job, params) });
  }
  return plan;
}

export async function planStep(run: RunPlan, asked: StepRequest): Promise<PlannedStep> {
  const { job, jobIndex, place } = asked;
  const asDatasets = Object.fromEntries(Object.keys(job.outputs).map((name) => [name, DATASET_FORMAT]));
  const plan = await planJob(job, {
    ...run.request,
    ...asked,
    inputs: asked.input,
    taskMemory: run.profile.memory ?? DEFAULT_TASK_MEMORY,
    formats: { ...asked.formats, outputs: place.isIntermediate ? asDatasets : run.request.outputFormats },
  });
  const given = (paths: Paths, formats: object = {}) =>
    Object.entries(paths).flatMap(([name, locations]) => (name in formats ? [] : locations));
  const locations = [...given(asked.input, asked.formats?.inputs), ...given(asked.side, asked.formats?.side)];
  if (locations.length > 0) refuseOverlap(run, locations, splitsIn(plan));
  const rejectedPrefix = rejectedPrefixOf(run) + (place.name === undefined ? "" : `${stepLabel(place.name)}-`);
  return {
    ...plan,
    ...place,
    settings: { ...plan.settings, rejectedPrefix },
    job: job.declaration.name,
    jobIndex,
    group: run.nonce + (place.name === undefined ? "" : groupSuffix(asked, plan)),
    submittedAt: Date.now(),
  };
}

/** Small steps have none, and so share the processes that were started for the run. */
function groupSuffix({ jobIndex, params, side }: StepRequest, plan: JobPlan): string {
  const bytesIn = (splits: readonly Split[]): number => splits.reduce((sum, { length }) => sum + length, 0);
  const isLarge =
    bytesIn(splitsIn(plan)) >= OWN_PROCESSES_BYTES ||
    bytesIn(Object.values(plan.settings.side).flat()) >= OWN_PROCESSES_SIDE_BYTES;
  return isLarge ? ` ${sha256(JSON.stringify([jobIndex, params, side])).slice(0, 16)}` : "";
}
