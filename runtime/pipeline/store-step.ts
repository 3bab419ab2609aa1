/** Plans a step as a run of its own, unless an earlier pass through the function has. */

import { outputsOf } from "../../dsl/job.js";
import { childOf, MillraceError, sha256, UsageError } from "../base/index.js";
import type { Split } from "../formats/index.js";
import type { StoredParams, WiredJob } from "../job/index.js";
import { findEnded, findRun, foldersOf, type PipelinePlan, type RunPlan, RunStore } from "../ledger/index.js";
import { checkFolder, planRun, storeRun } from "../plan/index.js";
import { EDGE_FORMAT, type Edges } from "./edges.js";
import { requireSameInputs } from "./input-versions.js";
import { callsFolder, labelOf, outputFolder, stepAddress } from "./layout.js";
import { reducersOf } from "./step-call.js";

/** A process runs faster if it has seen only one job's code, which repays starting one from about this much input. */
const OWN_PROCESSES_BYTES = 32 * 2 ** 20;
/** A process holds on to the side inputs that it has read. */
const OWN_PROCESSES_SIDE_BYTES = 2 ** 20;

export interface StepCall {
  readonly name: string;
  /** How many steps were asked for before it. */
  readonly position: number;
  readonly job: WiredJob;
  readonly jobIndex: number;
  readonly inputs: Edges;
  readonly side: Edges;
  readonly params: StoredParams;
  readonly reducers?: number;
  readonly splitSize?: number | string;
}

export interface RecordedCall {
  readonly name: string;
  readonly asked: Readonly<Record<string, unknown>>;
}

/** True if the step is new. */
export async function storeStep(pipeline: RunStore, call: StepCall): Promise<boolean> {
  const { files } = pipeline;
  const address = stepAddress(pipeline, call.name);
  await recordCall(pipeline, call);
  // In this order, because a step that ends gets its record before it loses its plan.
  const isStored = async () => (await findRun(address, files)) ?? (await findEnded(address, files));
  if (await isStored()) return false;
  const plan = await planStep(pipeline, call);
  await requireSameInputs(pipeline, call, plan);
  try {
    await storeRun(new RunStore(address, plan, files), undefined, async () => undefined);
    return true;
  } catch (error) {
    if (error instanceof UsageError && (await isStored())) return false;
    throw error;
  }
}

export function diverged(how: string): MillraceError {
  return new MillraceError(
    `The pipeline's function took another way than before it was resumed: ${how}. ` +
      "It must depend only on its parameters and its steps' results, not on the clock, chance or other files. " +
      "Mend it, and start a new run.",
  );
}

async function recordCall(pipeline: RunStore, call: StepCall): Promise<void> {
  const { name, jobIndex: job, inputs, side, params, reducers, splitSize } = call;
  const asked = { job, inputs: inputs.paths, "side inputs": side.paths, params, reducers, splitSize };
  const path = childOf(callsFolder(pipeline), stepAddress(pipeline, name).id);
  if (await pipeline.files.publish(path, { name, asked } satisfies RecordedCall)) return;
  const before = (await pipeline.files.read<RecordedCall>(path))?.asked ?? asked;
  for (const [part, now] of Object.entries(asked)) {
    if (JSON.stringify(now) !== JSON.stringify((before as RecordedCall["asked"])[part])) {
      throw diverged(`the step differs in its ${part}`);
    }
  }
}

async function planStep(pipeline: RunStore, call: StepCall): Promise<RunPlan> {
  const { name, job, jobIndex, inputs, side } = call;
  const { plan: parent, address } = pipeline;
  const { options, slots } = parent.pipeline as PipelinePlan;
  const outputs = Object.keys(outputsOf(job.declaration));
  const plan = await planRun({
    address: stepAddress(pipeline, name),
    job,
    jobIndex,
    params: call.params,
    bundle: parent.bundle,
    slots,
    fleet: parent.fleet,
    profile: parent.profile,
    formats: {
      inputs: inputs.formats,
      side: side.formats,
      outputs: Object.fromEntries(outputs.map((output) => [output, EDGE_FORMAT])),
    },
    options: {
      ...options,
      input: inputs.paths,
      side: side.paths,
      output: Object.fromEntries(outputs.map((output) => [output, outputFolder(pipeline, name, output)])),
      reducers: reducersOf(job.declaration, call.reducers, options.reducers),
      splitSize: call.splitSize ?? options.splitSize,
      sample: inputs.datasets.length === 0 ? options.sample : undefined,
    },
  });
  for (const folder of foldersOf(parent)) {
    await checkFolder(folder, { inputs: plan.inputs, plan, workDir: address.workDir });
  }
  return {
    ...plan,
    bundle: { ...parent.bundle, job: jobIndex },
    group: `${parent.group}${groupSuffix(call, plan)}`,
    secrets: parent.secrets,
    step: { label: labelOf(name), logs: pipeline.path("logs") },
  };
}

/** Steps with the same suffix share task processes. Those with none get the ones that were started for the pipeline. */
function groupSuffix({ jobIndex, params, side }: StepCall, { maps, settings }: RunPlan): string {
  const bytesOf = (splits: readonly Split[]): number => splits.reduce((sum, { length }) => sum + length, 0);
  const isLarge =
    bytesOf(maps.flatMap(({ splits }) => splits)) >= OWN_PROCESSES_BYTES ||
    bytesOf(Object.values(settings.side).flat()) >= OWN_PROCESSES_SIDE_BYTES;
  return isLarge ? ` ${sha256(JSON.stringify([jobIndex, params, side.paths])).slice(0, 16)}` : "";
}
