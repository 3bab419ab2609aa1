/**
 * Plans a pipeline's own tasks, once its function has returned. No step knows that it is the last while it runs, so
 * these tasks rewrite that step's files in their declared formats, and the run then commits them as a job would.
 */

import { MAIN_OUTPUT } from "../../dsl/job.js";
import { childOf, MillraceError } from "../base/index.js";
import { packSplits } from "../formats/index.js";
import { outputFormatsOf, paramsOf, REJECTED_OUTPUT, taskId } from "../job/index.js";
import {
  type Destination,
  foldersOf,
  type PipelinePlan,
  type RunPlan,
  type RunStore,
  rejectedPrefixOf,
} from "../ledger/index.js";
import { byName, checkFolder, destinationsOf, realFolder, Secrets } from "../plan/index.js";
import { type Delivery, type DeliverySplit, safePath } from "../task/index.js";
import type { FinishedStep, StepOutput } from "./dataset.js";
import { labelOf } from "./layout.js";
import { resultOfSteps } from "./progress.js";

const MIN_TASK_BYTES = 4 * 2 ** 20;
const TASKS_PER_SLOT = 4;
const MAX_NOTES = 5;

export async function planDelivery(
  store: RunStore,
  last: FinishedStep,
  kept: ReadonlyMap<string, StepOutput>,
  steps: readonly FinishedStep[],
): Promise<RunPlan> {
  const { plan, address } = store;
  const pipeline = plan.pipeline as PipelinePlan;
  const formats = { outputs: pipeline.outputFormats };
  const outputs = await outputFormatsOf(last.job, { formats });
  const given = byName(pipeline.outputs, "output", Object.keys(outputs));
  const rejecting = steps.filter(({ report }) => report.counters.BAD_RECORDS > 0);
  const keepsBadRecords = rejecting.length > 0;
  const destinations: Record<string, Destination> = {
    ...plan.destinations,
    ...destinationsOf({ outputs, given, keepsBadRecords, address, secrets: new Secrets(true) }),
  };
  const deliveries: Delivery[] = [];
  for (const [name, { format, options, key, value }] of Object.entries(outputs)) {
    last.datasets[name].needed = true;
    if (format.discards) continue;
    const place = destinations[name];
    const target = "target" in place ? place.target : place.folder;
    await format.check?.(options, { target, key, value, params: paramsOf(last.job, last.params) });
    deliveries.push(await deliveryOf(last.datasets[name].usable(), name, ""));
  }
  for (const [name, dataset] of kept) {
    if (Object.hasOwn(outputs, name))
      throw new MillraceError(`p.keep("${name}") has the name of an output of the last step.`);
    if (!given[MAIN_OUTPUT] || outputs[MAIN_OUTPUT].format.commit) {
      throw new MillraceError(`p.keep("${name}") needs an --output that is a folder.`);
    }
    destinations[name] = { folder: realFolder(given[MAIN_OUTPUT][0], "--output") };
    deliveries.push(await deliveryOf(dataset, name, `${name}/`));
  }
  deliveries.push(...(await Promise.all(rejecting.map((step) => rejectedOf(step, rejectedPrefixOf(plan))))));

  const newFolders = [...plan.newFolders];
  for (const folder of foldersOf({ destinations }).filter((folder) => !foldersOf(plan).includes(folder))) {
    const surroundings = { inputs: plan.inputs, plan, workDir: address.workDir, jobFolder: pipeline.jobFolder };
    if (!(await checkFolder(folder, surroundings))) newFolders.push(folder);
  }
  const result = resultOfSteps(steps.map(({ name, report }) => [name, report]));
  return {
    ...plan,
    destinations,
    newFolders,
    bundle: { ...plan.bundle, job: last.jobIndex },
    settings: { ...plan.settings, params: last.params, formats, delivers: true },
    maps: tasksOf(deliveries, pipeline.slots),
    pipeline: { ...pipeline, result: { ...result, notes: [...unusedOutputs(steps), ...result.notes] } },
  };
}

export function checkKept(name: string, { step, output }: StepOutput, kept: ReadonlyMap<string, unknown>): void {
  if (typeof name !== "string" || safePath([name, "part"]) !== `${name}/part` || kept.has(name)) {
    throw new MillraceError(`p.keep takes a plain folder name that it has not had before, and not "${name}".`);
  }
  const { commit, discards } = step.job.outputs[output].format;
  if (commit || discards) throw new MillraceError(`p.keep("${name}") takes only an output that is written to files.`);
}

async function deliveryOf(dataset: StepOutput, destination: string, prefix: string): Promise<Delivery> {
  const { step, output, folder } = dataset;
  const sizes = new Map((await dataset.files()).map(({ name, bytes }) => [name, bytes]));
  const names = new Set([...eagerParts(dataset), ...sizes.keys()]);
  const splits = [...names].map((name): DeliverySplit => {
    return { path: childOf(folder, name), start: 0, length: sizes.get(name) ?? 0, name: prefix + name };
  });
  return { input: destination, splits, from: { job: step.jobIndex, output, params: step.params } };
}

/** The files that `lazy: false` asks for, with or without records. */
function eagerParts({ step, output, port }: StepOutput): string[] {
  const stage = step.report.stages.at(-1);
  if (!stage || (port.options as { lazy?: boolean }).lazy !== false) return [];
  const base = output === MAIN_OUTPUT ? "part" : safePath([output]);
  return Array.from({ length: stage.tasks }, (_, index) => `${base}-${taskId(stage.name, index)}`);
}

async function rejectedOf({ name: step, datasets }: FinishedStep, prefix: string): Promise<Delivery> {
  const main = datasets[MAIN_OUTPUT];
  const splits = (await main.files(true)).map(({ name, bytes, records }): DeliverySplit => {
    const renamed = name.replace("/", `/${prefix}${labelOf(step)}-`);
    return { path: childOf(main.folder, name), start: 0, length: bytes, name: renamed, records };
  });
  return { input: REJECTED_OUTPUT, splits };
}

function tasksOf(deliveries: readonly Delivery[], slots: number): Delivery[] {
  const bytes = deliveries.flatMap(({ splits }) => splits).reduce((sum, { length }) => sum + length, 0);
  const taskBytes = Math.max(MIN_TASK_BYTES, bytes / slots / TASKS_PER_SLOT);
  return deliveries.flatMap((delivery) =>
    packSplits(delivery.splits, taskBytes).map((splits) => ({ ...delivery, splits })),
  );
}

function unusedOutputs(steps: readonly FinishedStep[]): string[] {
  const unused = steps
    .flatMap(({ datasets }) => Object.values(datasets))
    .filter(({ step, output }) => !step.job.outputs[output].format.discards)
    .filter(({ records, needed, discarded, readers }) => records > 0 && !needed && !discarded && readers.length === 0);
  return unused
    .slice(0, MAX_NOTES)
    .map(({ description }) => `${description} was neither read nor delivered. To have it in --output, use p.keep.`);
}
