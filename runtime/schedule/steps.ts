/** All the steps of a run. Its cost for an event does not grow with their number. */

import { type Counters, describeOverflow, eachLimited, type Failure, MillraceError } from "../base/index.js";
import type { ClosedStep, PlannedStep, RunStore } from "../ledger/index.js";
import { outcomeOf } from "./build-report.js";
import type { StageState } from "./stage-state.js";
import { type StepContext, StepState } from "./step-state.js";

export class Steps {
  readonly open = new Map<string, StepState>();
  readonly closed = new Map<string, ClosedStep>();
  /** Stages that may have a task to start, the oldest first. */
  readonly ready = new Set<StageState>();
  /** Steps in which something has happened since they last advanced. */
  private readonly touched = new Set<StepState>();
  /** Whether the plan's `result` has been read. */
  private hasResult = false;

  constructor(private context: Omit<StepContext, "onReady">) {}

  /** The steps whose files are committed. Undefined until they are known. */
  get result(): StepState[] | undefined {
    const planned = this.hasResult ? this.context.run.plan.result?.steps : undefined;
    return planned?.map(({ id }) => this.open.get(id) as StepState);
  }

  /** Takes in the plan's own steps. Any other that is still open is of no use then. */
  async loadResult(run: RunStore): Promise<void> {
    const { result } = run.plan;
    if (this.hasResult || !result) return;
    this.context = { ...this.context, run };
    await eachLimited(result.closed, (id) => this.load(id));
    const closed = new Set(result.closed);
    for (const step of this.open.values()) this.drop(step);
    for (const id of this.closed.keys()) if (!closed.has(id)) this.closed.delete(id);
    for (const step of result.steps) {
      await run.step(step.id).makeSubfolders();
      this.add(step);
    }
    this.hasResult = true;
  }

  /** Takes in a step that a pipeline's function has appended. A closed one costs one read. */
  async load(id: string): Promise<void> {
    if (this.open.has(id) || this.closed.has(id)) return;
    const store = this.context.run.step(id);
    const record = await store.readClosed();
    const plan = record ? undefined : await store.readPlan();
    if (record) this.closed.set(id, record);
    else if (plan) this.add(plan);
    else throw new MillraceError(`The files of a step have been removed from ${store.folder}. Start a new run.`);
  }

  touch(step: StepState): void {
    this.touched.add(step);
  }

  /** Advances the steps that were touched, and closes those that are done. Resolves to one that has failed, with why. */
  async advance(): Promise<{ step: StepState; failure: Failure } | undefined> {
    const steps = [...this.touched];
    this.touched.clear();
    const failures = await eachLimited(steps, async (step) => {
      await step.advance();
      const failure = faultInCounters(step.counters, step.plan.settings.maxBadRecords);
      if (!failure && step.complete && step.plan.isIntermediate) await this.close(step);
      return failure && { step, failure };
    });
    return failures.find((failure) => failure !== undefined);
  }

  /** A rival coordinator may have closed a step, and removed what its attempts read. Their failures then mean nothing. */
  async isClosedByRival(step: StepState): Promise<boolean> {
    const record = step.plan.isIntermediate ? await step.store.readClosed() : undefined;
    if (record) this.drop(step, record);
    return record !== undefined;
  }

  private add(plan: PlannedStep): void {
    const step = new StepState(plan, { ...this.context, onReady: (stage) => this.ready.add(stage) });
    this.open.set(plan.id, step);
    this.touch(step);
  }

  private async close(step: StepState): Promise<void> {
    const { files } = step;
    if (files.length > 0) await step.store.files.flush(step.store.path("data"));
    this.drop(step, await step.store.close({ ...outcomeOf(step), files }));
    await step.removeShuffles();
  }

  private drop(step: StepState, record?: ClosedStep): void {
    this.open.delete(step.plan.id);
    this.touched.delete(step);
    if (record) this.closed.set(step.plan.id, record);
    for (const stage of step.stages.values()) this.context.onAbandoned(stage);
  }
}

export function faultInCounters(counters: Counters, maxBadRecords = Number.POSITIVE_INFINITY): Failure | undefined {
  const { BAD_RECORDS: total = 0 } = counters;
  const message =
    total <= maxBadRecords
      ? describeOverflow(counters)
      : `The run has met ${total} bad records so far, and --max-bad-records allows ${maxBadRecords}. ` +
        "Raise it to have them all set aside in _rejected/, or leave it out to see the first.";
  return message === undefined ? undefined : { kind: "job", message };
}
