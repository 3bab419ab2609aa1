/** The first part of a pipeline's run: its function and its steps. What follows is the same as for a job. */
import { randomBytes } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { failureOf, redact, TransientError } from "../base/index.js";
import { claimFolders, sinksOn } from "../commit/index.js";
import {
  AttemptLog,
  blankReport,
  decide,
  foldersOf,
  INTERRUPTED,
  isOvertaken,
  type LogEntry,
  latestDecision,
  type RunPlan,
  type RunReport,
  RunStore,
  stopped,
  type TaskFailure,
} from "../ledger/index.js";
import {
  type CoordinateOptions,
  type Executor,
  type HostEnd,
  Pulse,
  runHost,
  type StepRequest,
} from "../schedule/index.js";
import { inStep, reportOfSteps } from "./progress.js";
import { StepDriver } from "./step-driver.js";

const TICK_MS = 250;
/** Tries of the function, when its process dies or storage fails it. */
const HOST_TRIES = 3;
/** What the function prints is logged as if by a task of this name. */
const HOST_TASK = "pipeline";

/** Resolves when the function's result has been stored as the run's final plan, or something has been decided. */
export async function coordinateSteps(store: RunStore, executor: Executor, options: CoordinateOptions): Promise<void> {
  const start = await latestDecision(store);
  if (start.decision.kind === "start") await new Session(store, start, start.decision.fleet, executor, options).run();
}

class Session {
  private readonly steps: StepDriver;
  private readonly over = new AbortController();
  private end?: { readonly final: RunPlan } | { readonly failure: TaskFailure } | { readonly error?: unknown };

  constructor(
    private readonly store: RunStore,
    private readonly start: LogEntry,
    private readonly fleet: boolean,
    executor: Executor,
    private readonly options: CoordinateOptions,
  ) {
    this.steps = new StepDriver(store, executor, { ...options, fleet });
  }

  async run(): Promise<void> {
    const { interrupt, stepDown } = this.options;
    const onAbort = (): void => this.finish({ failure: INTERRUPTED });
    for (const signal of [interrupt, stepDown]) {
      if (signal?.aborted) onAbort();
      signal?.addEventListener("abort", onAbort, { signal: this.over.signal });
    }
    await Promise.all([this.host(), this.watch()].map((work) => work.catch((error) => this.trouble(error))));
    await this.steps.leave(!stepDown?.aborted);
    stepDown?.throwIfAborted();
    const end = this.end ?? {};
    if ("final" in end) await this.publish(end.final).catch((error) => this.halt(failureOf(error)));
    else if ("failure" in end) await this.halt(end.failure);
    else if (end.error) throw end.error;
  }

  private finish(end: NonNullable<Session["end"]>): void {
    this.end ??= end;
    this.over.abort();
  }

  private trouble(error: unknown): void {
    this.finish(error instanceof TransientError ? { error } : { failure: failureOf(error) });
  }

  private async host(): Promise<void> {
    const { signal } = this.over;
    for (let attempt = 1; !signal.aborted; attempt++) {
      const name = `${HOST_TASK}.${attempt}.${Date.now()}${randomBytes(2).toString("hex")}.log`;
      const log = new AttemptLog(this.store.files, this.store.path("logs", name));
      const onLog = (text: string): void => {
        log.add(text);
        this.options.onLog?.({ task: HOST_TASK, attempt, text: redact(text) });
      };
      const end: HostEnd = await runHost(this.store, { signal, onLog, drive: (request) => this.drive(request) });
      await log.save();
      if ("final" in end || end.failure.kind !== "passing" || attempt === HOST_TRIES) this.finish(end);
    }
  }

  private async drive(request: StepRequest): Promise<RunReport | undefined> {
    try {
      const report = await this.steps.drive(request);
      if (report.state === "succeeded") return report;
      const failure = report.failure ?? { kind: "job", message: "It was cancelled." };
      this.finish({
        failure: inStep(request.step, { ...failure, message: `Step "${request.step}": ${failure.message}` }),
      });
    } catch (error) {
      this.trouble(error);
    }
    return undefined;
  }

  /** Shows that the run is alive and how far it is, and notices a cancel, a halt or a resume from elsewhere. */
  private async watch(): Promise<void> {
    const { store, start } = this;
    const { signal } = this.over;
    const pulse = new Pulse(store, start.decision.claim);
    while (!signal.aborted) {
      if (await isOvertaken(store, start.index)) return this.finish({});
      const report = this.report();
      await pulse.beat(report, this.fleet);
      this.options.onProgress?.(report);
      await sleep(TICK_MS, undefined, { signal }).catch(() => {});
    }
  }

  private report(): RunReport {
    return reportOfSteps({ ...blankReport(this.store), fleet: this.fleet }, [...this.steps.reports]);
  }

  /** Claims come first: a worker declines a run whose output folder has none. */
  private async publish(final: RunPlan): Promise<void> {
    const { address, files, plan } = this.store;
    if (await isOvertaken(this.store, this.start.index)) return;
    if (foldersOf(final).length > foldersOf(plan).length) {
      await claimFolders(new RunStore(address, final, files), this.start.decision.claim, sinksOn(this.options.pool));
    }
    await files.publish(this.store.path("final.json"), final, { durable: true });
  }

  /** Nothing is staged in the output folders yet, so they are left as they were found. */
  private async halt(failure: TaskFailure): Promise<void> {
    const report = stopped(this.report(), failure);
    await decide(this.store, this.start.index, {
      kind: "stop",
      claim: this.start.decision.claim,
      discard: true,
      report,
    });
  }
}
