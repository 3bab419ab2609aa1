/**
 * Plans how a pipeline's output is made, once its function has returned. A step that the function did not wait for
 * writes the output itself. Datasets that exist already are delivered: rewritten in their declared formats.
 */

import { MAIN_OUTPUT } from "../../dsl/job.js";
import { MillraceError } from "../base/index.js";
import { packSplits } from "../formats/index.js";
import { type Delivery, type Instance, REJECTED_OUTPUT, type WiredJob } from "../job/index.js";
import type { PlannedStep, RunPlan, RunStore } from "../ledger/index.js";
import { planOutputs, policyOf, stageOver, UNNAMED_STEP, withDestinations } from "../plan/index.js";
import { DEFAULT_TASK_MEMORY } from "../pool/index.js";
import type { FunctionHooks } from "../schedule/index.js";
import type { FinishedStep, StepOutput } from "./dataset.js";
import { Replay, type Returned } from "./replay.js";
import { inStep } from "./step-call.js";
import { type StoredStep, StoredSteps } from "./stored-steps.js";

const MIN_TASK_BYTES = 4 * 2 ** 20;
const TASKS_PER_SLOT = 4;
const MAX_NOTES = 5;

/** One pass through the function of a stored run. Resolves to the plan that makes its output, or rejects with `StartOver`. */
export async function replayInRun(
  store: RunStore,
  loaded: Instance,
  awaitClosed: FunctionHooks["awaitClosed"],
): Promise<RunPlan> {
  const steps = await StoredSteps.open(store, awaitClosed);
  const returning = new Replay(loaded, store.plan.request, (call) => steps.run(call)).run();
  return Promise.race([returning.then((returned) => planResult(steps, returned)), steps.abandoned]);
}

async function planResult(steps: StoredSteps, { last, kept, finished }: Returned): Promise<RunPlan> {
  await steps.refuseSkipped([last, ...finished].map(({ name }) => name));
  const { job, jobIndex, params } = last;
  const plan = await withKept(await planOutputs(steps.store.plan, job, params), kept, job);
  const stored = finished.map(({ name }) => steps.get(name));
  const datasets = "datasets" in last ? Object.values(last.datasets).filter((dataset) => !discards(dataset)) : [];
  const deliveries = [
    ...datasets.map((dataset) => deliveryOf(dataset.need(), dataset.output, "")),
    ...[...kept].map(([name, dataset]) => deliveryOf(dataset, name, `${name}/`)),
    rejectedIn(stored),
  ];
  await steps.requireFiles(deliveries.flatMap(({ splits }) => splits.map(({ path }) => path)));
  const planned = [
    ...("datasets" in last ? [] : [await steps.plan(last, plan).catch((error) => Promise.reject(inStep(last, error)))]),
    ...deliveryStep(plan, deliveries),
  ];
  const every = [...planned, ...stored.map((step) => step.plan)];
  const result = {
    steps: planned,
    closed: stored.map((step) => step.plan.id),
    jobIndex,
    params,
    hasEmptyInput: every.some((step) => step.hasEmptyInput),
    hasSkippedInput: every.some((step) => step.hasSkippedInput),
    notes: unusedOutputs(finished),
  };
  return { ...plan, result };
}

function withKept(plan: RunPlan, kept: Returned["kept"], last: WiredJob): Promise<RunPlan> {
  const destinations = [...kept.keys()].map((name) => {
    if (Object.hasOwn(last.outputs, name)) {
      throw new MillraceError(`p.keep("${name}") has the name of an output of the last step.`);
    }
    const main = plan.destinations[MAIN_OUTPUT];
    if (main && "folder" in main) return [name, main];
    throw new MillraceError(`p.keep("${name}") needs an --output that is a folder.`);
  });
  return withDestinations(plan, Object.fromEntries(destinations));
}

function deliveryOf({ step, output, content }: StepOutput, destination: string, prefix: string): Delivery {
  const splits = content.files.map(({ token, bytes, name }) => ({
    path: token,
    start: 0,
    length: bytes,
    name,
  }));
  return { input: destination, splits, prefix, from: { job: step.jobIndex, output, params: step.params } };
}

function rejectedIn(steps: readonly StoredStep[]): Delivery {
  const files = steps.flatMap(({ record }) => record.files.filter(({ output }) => output === REJECTED_OUTPUT));
  const splits = files.map(({ token: path, name, bytes: length, records }) => ({
    path,
    start: 0,
    length,
    name,
    records,
  }));
  return { input: REJECTED_OUTPUT, splits };
}

/** None if there is nothing to deliver. */
function deliveryStep({ request, profile, job, nonce }: RunPlan, deliveries: readonly Delivery[]): PlannedStep[] {
  const bytes = deliveries.flatMap(({ splits }) => splits).reduce((sum, { length }) => sum + length, 0);
  const taskBytes = Math.max(MIN_TASK_BYTES, bytes / request.slots / TASKS_PER_SLOT);
  const assignments = deliveries.flatMap((one) =>
    packSplits(one.splits, taskBytes).map((splits) => ({ ...one, splits })),
  );
  if (assignments.length === 0) return [];
  const taskMemory = profile.memory ?? DEFAULT_TASK_MEMORY;
  const settings = {
    params: {},
    reducers: 0,
    taskMemory,
    maxBadRecords: 0,
    side: {},
    formats: { outputs: request.outputFormats },
  };
  const stages = [stageOver("deliver", assignments, { reads: [], sink: "files", policy: policyOf({}) })];
  return [{ ...UNNAMED_STEP, job, jobIndex: 0, group: nonce, submittedAt: Date.now(), settings, stages }];
}

function discards({ step, output }: StepOutput): boolean {
  return step.job.outputs[output].format.discards === true;
}

function unusedOutputs(steps: readonly FinishedStep[]): string[] {
  return steps
    .flatMap(({ datasets }) => Object.values(datasets))
    .filter((one) => one.records > 0 && !discards(one) && !one.needed && !one.discarded && one.readers.length === 0)
    .slice(0, MAX_NOTES)
    .map(({ description }) => `${description} was neither read nor delivered. To have it in --output, use p.keep.`);
}
