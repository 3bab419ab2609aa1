/** Runs a pipeline's steps in its own run: plans each unless an earlier pass has, and waits for it to be closed. */

import { eachLimited, MillraceError, mapValues, sha256, showValue } from "../base/index.js";
import { DATASET_FORMAT, readDatasetFile } from "../job/index.js";
import {
  type ClosedStep,
  type Paths,
  type PlannedStep,
  type RunPlan,
  type RunStore,
  stepLabel,
} from "../ledger/index.js";
import { bytesOf, planStep } from "../plan/index.js";
import type { DatasetContent, InputEdge, StepCall } from "./dataset.js";
import { requireSameInputs } from "./input-versions.js";
import type { StepResult } from "./replay.js";
import { reducersOf } from "./step-call.js";

export interface StoredStep {
  readonly plan: PlannedStep;
  readonly record: ClosedStep;
}

export class StoredSteps {
  /** By name. */
  private readonly done = new Map<string, StoredStep>();

  constructor(
    readonly store: RunStore,
    /** Tells the coordinator of a step. It never resolves for one that fails, which stops the whole run. */
    private readonly awaitClosed: (id: string) => Promise<ClosedStep>,
  ) {}

  get(name: string): StoredStep {
    return this.done.get(name) as StoredStep;
  }

  async run(call: StepCall): Promise<StepResult> {
    const plan = await this.append(call);
    const record = await this.awaitClosed(plan.id);
    this.done.set(call.name, { plan, record });
    const contentOf = (output: string): DatasetContent => {
      const files = record.files.filter((file) => file.output === output).sort((a, b) => (a.name < b.name ? -1 : 1));
      return {
        files,
        records: files.reduce((sum, { records }) => sum + records, 0),
        async *blocks() {
          for (const { token, bytes } of files) yield* readDatasetFile(call.job, output, token, bytes);
        },
        remove: () => eachLimited(files, ({ token }) => this.store.files.remove(token)),
      };
    };
    return { counters: record.report.counters, contentOf };
  }

  /** `run` is the plan whose outputs it writes, for a step that is not intermediate. */
  async plan(call: StepCall, run?: RunPlan): Promise<PlannedStep> {
    const { name, position, job, inputs, side } = call;
    const { request } = this.store.plan;
    const pathsIn = (edges: StepCall["inputs"]): Paths =>
      mapValues(edges, ({ paths, datasets }) => [
        ...paths,
        ...datasets.flatMap(({ content }) => content.files.map(({ token }) => token)),
      ]);
    const formatsIn = (edges: StepCall["inputs"]) =>
      Object.fromEntries(
        Object.keys(edges).flatMap((input) => (edges[input].datasets.length > 0 ? [[input, DATASET_FORMAT]] : [])),
      );
    const formats = { inputs: formatsIn(inputs), side: formatsIn(side) };
    const plan = await planStep(run ?? this.store.plan, {
      job,
      jobIndex: call.jobIndex,
      params: call.params,
      input: pathsIn(inputs),
      side: pathsIn(side),
      formats,
      reducers: reducersOf(job, call.reducers, request.reducers),
      splitSize: bytesOf(call.splitSize, "splitSize") ?? request.splitSize,
      sample: Object.keys(formats.inputs).length === 0 ? request.sample : undefined,
      place: { id: run ? "last" : idOf(name), name, position, isIntermediate: !run, asked: askedIn(call) },
    });
    await requireSameInputs(this.store, call, plan);
    return plan;
  }

  /** Throws if an earlier pass asked for a step that is not among these. */
  async refuseSkipped(names: readonly string[]): Promise<void> {
    const asked = new Set(names.map(idOf));
    for (const id of await this.store.files.names(this.store.stepsFolder)) {
      const skipped = asked.has(id) ? undefined : await this.store.step(id).readPlan();
      if (skipped) throw diverged(`it no longer asks for the step ${showValue(skipped.name)}`);
    }
  }

  private async append(call: StepCall): Promise<PlannedStep> {
    const step = this.store.step(idOf(call.name));
    // Planning also fails where a rival has meanwhile run the step, and discarded its input.
    const orRivals = async (error: unknown): Promise<PlannedStep> => (await step.readPlan()) ?? Promise.reject(error);
    const stored = (await step.readPlan()) ?? (await this.plan(call).then((plan) => step.append(plan), orRivals));
    for (const [part, now] of Object.entries(askedIn(call))) {
      if (JSON.stringify(now) !== JSON.stringify(stored.asked?.[part]))
        throw diverged(`the step differs in its ${part}`);
    }
    return stored;
  }
}

/** The hash tells apart names that differ only in case, as some file systems do not. */
function idOf(name: string): string {
  return `${stepLabel(name)}-${sha256(name).slice(0, 12)}`;
}

function askedIn({ jobIndex, inputs, side, params, reducers, splitSize }: StepCall): Record<string, unknown> {
  const named = ({ paths, datasets }: InputEdge) => [
    ...paths,
    ...datasets.map(({ step, output }) => [step.name, output]),
  ];
  return {
    job: jobIndex,
    inputs: mapValues(inputs, named),
    "side inputs": mapValues(side, named),
    params,
    reducers,
    splitSize,
  };
}

function diverged(how: string): MillraceError {
  return new MillraceError(
    `The pipeline's function took another way than before it was resumed: ${how}. ` +
      "It must depend only on its parameters and its steps' results, not on the clock, chance or other files. " +
      "Mend it, and start a new run.",
  );
}
