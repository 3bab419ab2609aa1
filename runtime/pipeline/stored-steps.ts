/** Runs a pipeline's steps in its own run: plans each unless an earlier pass has, and waits for it to be closed. */

import { eachLimited, MillraceError, mapValues, sha256, showValue } from "../base/index.js";
import { DATASET_FORMAT, readDatasetFile } from "../job/index.js";
import {
  type ClosedStep,
  NOT_REUSED,
  type Paths,
  type PlannedStep,
  type RunPlan,
  type RunStore,
  stepLabel,
} from "../ledger/index.js";
import { bytesOf, planStep } from "../plan/index.js";
import { type DatasetContent, datasetsIn, type InputEdge, type StepCall } from "./dataset.js";
import { requireSameInputs } from "./input-versions.js";
import { closeKept, findKept, recipeOf } from "./kept-steps.js";
import type { StepResult } from "./replay.js";
import { reducersOf } from "./step-call.js";

export interface StoredStep {
  readonly plan: PlannedStep;
  readonly record: ClosedStep;
}

/** Ends the ids of steps once a run has started over. */
const AGAIN = "-again";
const NEVER = new Promise<never>(() => {});

/**
 * A step is kept from earlier code even if its output has been discarded, since the steps that read it may be kept too.
 * If that output is needed after all, the function must be called again, and then no such step is kept.
 */
export class StartOver extends Error {}

export class StoredSteps {
  /** By name. */
  private readonly done = new Map<string, StoredStep>();
  /** The discarded files of kept steps. */
  private readonly missing = new Set<string>();
  private isAbandoned = false;
  private abandon: (reason: unknown) => void = () => {};
  /** Rejects with `StartOver`, or never settles. */
  readonly abandoned = new Promise<never>((_, reject) => {
    this.abandon = reject;
  });

  private constructor(
    readonly store: RunStore,
    /** Tells the coordinator of a step. It never resolves for one that fails, which stops the whole run. */
    private readonly awaitClosed: (id: string) => Promise<ClosedStep>,
    private readonly suffix: "" | typeof AGAIN,
  ) {}

  static async open(store: RunStore, awaitClosed: (id: string) => Promise<ClosedStep>): Promise<StoredSteps> {
    const hasStartedOver = store.plan.codeRevision > 0 && (await store.files.exists(startOverMark(store)));
    return new StoredSteps(store, awaitClosed, hasStartedOver ? AGAIN : "");
  }

  /** Never resolves if one of the files is a kept step's, and has been discarded. */
  async requireFiles(paths: readonly string[]): Promise<void> {
    if (this.isAbandoned) return NEVER;
    if (!paths.some((path) => this.missing.has(path))) return;
    this.isAbandoned = true;
    await this.store.step("").makeSubfolders();
    await this.store.files.publish(startOverMark(this.store), true);
    this.abandon(new StartOver());
    return NEVER;
  }

  get(name: string): StoredStep {
    return this.done.get(name) as StoredStep;
  }

  async run(call: StepCall): Promise<StepResult> {
    const plan = await this.append(call);
    if (plan.keptFrom) for (const path of await closeKept(this.store, plan, plan.keptFrom)) this.missing.add(path);
    const record = await this.awaitClosed(plan.id);
    const requireFiles = (files: ClosedStep["files"]) => this.requireFiles(files.map(({ token }) => token));
    this.done.set(call.name, { plan, record });
    const contentOf = (output: string): DatasetContent => {
      const files = record.files.filter((file) => file.output === output).sort((a, b) => (a.name < b.name ? -1 : 1));
      return {
        files,
        records: files.reduce((sum, { records }) => sum + records, 0),
        async *blocks() {
          await requireFiles(files);
          for (const { token, bytes } of files) yield* readDatasetFile(call.job, output, token, bytes);
        },
        remove: () => eachLimited(this.isAbandoned ? [] : files, ({ token }) => this.store.files.remove(token)),
      };
    };
    return { counters: record.report.counters, contentOf };
  }

  /** `run` is the plan whose outputs it writes, for a step that is not intermediate. */
  async plan(call: StepCall, run?: RunPlan): Promise<PlannedStep> {
    await this.requireFiles(datasetsIn(call).flatMap(({ content }) => content.files.map(({ token }) => token)));
    const plan = await this.planOver(call, run, true);
    // The last step is never closed. Under --cache, its tasks say why they ran.
    return run && run.codeRevision > 0 ? { ...plan, notKept: NOT_REUSED.unfinished } : plan;
  }

  /** Throws if an earlier pass asked for a step that is not among these. */
  async refuseSkipped(names: readonly string[]): Promise<void> {
    const asked = new Set(names.map((name) => idOf(name) + this.suffix));
    for (const id of await this.store.files.names(this.store.stepsFolder)) {
      const skipped = asked.has(id) || !id.endsWith(this.suffix) ? undefined : await this.store.step(id).readPlan();
      if (skipped) throw diverged(`it no longer asks for the step ${showValue(skipped.name)}`);
    }
  }

  private async planOver(call: StepCall, run: RunPlan | undefined, withDatasets: boolean): Promise<PlannedStep> {
    const { name, position, job, inputs, side } = call;
    const { request } = this.store.plan;
    const pathsIn = (edges: StepCall["inputs"]): Paths =>
      mapValues(edges, ({ paths, datasets }) => [
        ...paths,
        ...(withDatasets ? datasets : []).flatMap(({ content }) => content.files.map(({ token }) => token)),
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
      place: {
        id: run ? "last" : idOf(name) + this.suffix,
        name,
        position,
        isIntermediate: !run,
        asked: askedIn(call),
      },
    });
    await requireSameInputs(this.store, call, plan);
    return { ...plan, recipe: recipeOf(this.store, call, askedIn(call), plan) };
  }

  private async keepOrPlan(call: StepCall): Promise<PlannedStep> {
    const { store, suffix } = this;
    const { codeRevision, code = [] } = store.plan;
    if (codeRevision === 0) return this.plan(call);
    const { name, position, jobIndex } = call;
    const [id, asked] = [idOf(name), askedIn(call)];
    const places = Array.from({ length: codeRevision + 1 }, (_, codeRevision) =>
      [id, id + AGAIN].map((id) => ({ codeRevision, id })),
    );
    const kept = await findKept(store, {
      places: places.flat().reverse(),
      recipe: recipeOf(store, call, asked),
      code: code[jobIndex],
      needsFiles: suffix === AGAIN,
      listFiles: async () => (await this.planOver(call, undefined, false)).recipe?.files ?? "",
    });
    if (typeof kept === "string") return { ...(await this.plan(call)), notKept: kept };
    return { ...kept, id: id + suffix, position, jobIndex, asked };
  }

  private async append(call: StepCall): Promise<PlannedStep> {
    if (this.isAbandoned) return NEVER;
    const step = this.store.step(idOf(call.name) + this.suffix);
    // Planning also fails where a rival has meanwhile run the step, and discarded its input.
    const orRivals = async (error: unknown): Promise<PlannedStep> => (await step.readPlan()) ?? Promise.reject(error);
    const stored = (await step.readPlan()) ?? (await this.keepOrPlan(call).then((plan) => step.append(plan), orRivals));
    for (const [part, now] of Object.entries(askedIn(call))) {
      if (JSON.stringify(now) !== JSON.stringify(stored.asked?.[part]))
        throw diverged(`the step differs in its ${part}`);
    }
    return stored;
  }
}

function startOverMark(store: RunStore): string {
  return store.step("").path("tasks", "started-over");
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
