/** Coordinates a pipeline's steps, any number at once, through the pipeline's own executor. */
import { setMaxListeners } from "node:events";
import { MillraceError } from "../base/index.js";
import { folderWithoutClaim, restart, sinksOn } from "../commit/index.js";
import {
  blankReport,
  findEnded,
  findRun,
  isActive,
  latestDecision,
  type RunReport,
  type RunStore,
} from "../ledger/index.js";
import { type CoordinateOptions, coordinate, type Executor, type StepRequest } from "../schedule/index.js";
import { stepAddress } from "./layout.js";

export class StepDriver {
  /** The latest of each step, in the order in which they were asked for. */
  readonly reports = new Map<string, RunReport>();
  private readonly driven = new Map<string, Promise<RunReport>>();
  private readonly attempts = new Map<Promise<unknown>, AbortController>();
  private readonly leaving = new AbortController();

  constructor(
    private readonly pipeline: RunStore,
    private readonly executor: Executor,
    private readonly options: Pick<CoordinateOptions, "pool" | "adopted"> & { readonly fleet: boolean },
  ) {
    // Every step that is under way listens.
    setMaxListeners(0, this.leaving.signal);
  }

  /** Resolves in whatever state the step ends. Asking again gives the same answer. */
  drive(request: StepRequest): Promise<RunReport> {
    const known = this.driven.get(request.step) ?? this.coordinateStep(request);
    this.driven.set(request.step, known);
    return known;
  }

  /** Stops coordinating. Steps record no decision, so whoever comes next takes them up where they are. */
  async leave(stopAttempts: boolean): Promise<void> {
    this.leaving.abort(new Error("The pipeline has stopped."));
    await Promise.allSettled(this.driven.values());
    if (!stopAttempts) return;
    for (const stop of this.attempts.values()) stop.abort();
    await Promise.allSettled(this.attempts.keys());
  }

  private async coordinateStep({ step, fresh }: StepRequest): Promise<RunReport> {
    const { files } = this.pipeline;
    const { pool, adopted = [] } = this.options;
    const address = stepAddress(this.pipeline, step);
    const note = (report: RunReport): RunReport => {
      this.reports.set(step, report);
      return report;
    };
    const store = await findRun(address, files);
    if (!store) {
      const ended = await findEnded(address, files);
      if (!ended) throw new MillraceError(`The files of the step "${step}" have been removed. Start a new run.`);
      return note(ended.report);
    }
    note(blankReport(store));
    if (!fresh && (await this.needsRestart(store))) await restart(store, sinksOn(pool), this.options.fleet);
    let inherited = adopted.filter(({ nonce }) => nonce === store.plan.nonce);
    for (;;) {
      const options = { pool, stepDown: this.leaving.signal, adopted: inherited, onProgress: note };
      const report = note(await coordinate(store, this.stepExecutor(), options));
      // Another coordinator, which has yet to learn that it was replaced, may have restarted the step.
      if (!isActive(report.state)) return report;
      inherited = [];
    }
  }

  /** On a fleet, a step whose coordinator has died just goes on, with the attempts that it has spent. */
  private async needsRestart(step: RunStore): Promise<boolean> {
    const { decision } = await latestDecision(step);
    if (decision.kind !== "start") return decision.kind === "stop";
    return !this.options.fleet || (await folderWithoutClaim(step, decision.claim)) !== undefined;
  }

  private stepExecutor(): Executor {
    return {
      capacity: () => this.executor.capacity(),
      execute: (attempt, hooks) => {
        const stop = new AbortController();
        hooks.signal.addEventListener("abort", () => stop.abort());
        const outcome = this.executor.execute(attempt, { ...hooks, signal: stop.signal });
        this.attempts.set(outcome, stop);
        return outcome.finally(() => this.attempts.delete(outcome));
      },
    };
  }
}
