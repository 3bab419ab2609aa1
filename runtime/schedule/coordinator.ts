/**
 * Turns a plan, what storage holds and a driver's events into the next attempts, and in the end into a decision.
 *
 * All that matters is in storage, so a coordinator can die at any point and another can take over, and two can run at
 * once. One that has thrown must be dropped.
 */
import { randomBytes } from "node:crypto";
import { eachLimited, failureOf, TransientError } from "../base/index.js";
import { heartbeatPaths, prepareCommit } from "../commit/index.js";
import { taskId } from "../job/index.js";
import {
  type Attempt,
  type Capacity,
  type Decision,
  decide,
  ending,
  type FailedAttempt,
  isOvertaken,
  type LogEntry,
  latestDecision,
  liveReport,
  type Outcome,
  type RunEvent,
  type RunReport,
  type RunStore,
  type Step,
  stopped,
  type TaskFailure,
} from "../ledger/index.js";
import { attemptReport, buildReport, withOutputs } from "./build-report.js";
import { Pulse } from "./progress-writer.js";
import type { Flight, Stage, TaskState } from "./stage-state.js";
import { Results } from "./step-state.js";
import { Timeline } from "./timeline.js";

const TICK_MS = 500;
const FIRST_BACKOFF_MS = 200;
const MAX_BACKOFF_MS = 30_000;
/** How long every attempt may be declined before the run fails with the reason. */
const DECLINED_MS = 20_000;

export class Coordinator {
  private readonly store: RunStore;
  private readonly start: LogEntry;
  private readonly now: () => number;
  private readonly timeline = new Timeline();
  private readonly results: Results;
  private readonly pulse: Pulse;
  private readonly token = randomBytes(4).toString("hex");
  private dispatched = 0;
  private unwanted: string[] = [];
  private decided: boolean;
  private tickedAt = Number.NEGATIVE_INFINITY;
  private declinedSince?: number;

  private constructor(store: RunStore, start: LogEntry, now: () => number) {
    this.store = store;
    this.start = start;
    this.now = now;
    this.decided = start.decision.kind !== "start";
    this.results = new Results(store, start.index, start.decision.claim, this.timeline);
    this.pulse = new Pulse(store, start.decision.claim, now);
  }

  static async open(store: RunStore, now: () => number = Date.now): Promise<Coordinator> {
    return new Coordinator(store, await latestDecision(store), now);
  }

  /** One call at a time. Once it says `decided`, stop the attempts and `settle` the run. */
  async step(events: readonly RunEvent[], capacity: Capacity): Promise<Step> {
    try {
      if (!this.decided) await this.update(events);
    } catch (error) {
      if (error instanceof TransientError) throw error;
      const failure = failureOf(error);
      await this.halt(failure, failure.kind !== "job");
    }
    const stage = this.results.current as Stage | undefined;
    const over = [...this.results.abandoned.splice(0), ...(this.decided && stage ? [stage] : [])];
    for (const left of over) this.recall([...left.flights.values()], left);
    const start = this.decided || !stage ? [] : this.dispatch(stage, capacity);
    const wakeAt = Math.min(this.tickedAt + TICK_MS, stage?.nextRetry(this.now()) ?? Number.POSITIVE_INFINITY);
    return { start, stop: this.unwanted.splice(0), wakeIn: Math.max(0, wakeAt - this.now()), decided: this.decided };
  }

  report(): RunReport {
    return { ...buildReport(this.store, this.results.stages, this.timeline), fleet: this.onFleet };
  }

  /** Shows that the run is being driven. `step` does it too; call it from time to time while settling. */
  async beat(): Promise<void> {
    const report = this.results.stages.length > 0 ? this.report() : await liveReport(this.store, this.start);
    await this.pulse.beat(report, this.onFleet);
  }

  private get onFleet(): boolean {
    const { decision } = this.start;
    return decision.kind === "start" ? decision.fleet : decision.report.fleet;
  }

  private async update(events: readonly RunEvent[]): Promise<void> {
    const tick = this.now() - this.tickedAt >= TICK_MS;
    if (tick) {
      this.tickedAt = this.now();
      this.decided = await isOvertaken(this.store, this.start.index);
    }
    if (!this.decided && this.results.stages.length === 0) await this.results.advance();
    for (const event of events) if (!this.decided) await this.handle(event);
    if (this.decided) return;
    const complete = await this.results.advance();
    const excess = excessOfBadRecords(this.results.counted, this.store.plan.settings.maxBadRecords);
    if (excess) await this.halt(excess, false);
    else if (complete) await this.commit();
    else if (tick) await this.beat();
  }

  private async handle(event: RunEvent): Promise<void> {
    const stage = this.results.current;
    if (event.kind === "halt") return this.halt(event.failure, true);
    if (event.kind === "adopted") {
      const { attempt } = event;
      const useful = attempt.claim === this.start.decision.claim && stage.taskAwaiting(attempt);
      if (!useful) this.unwanted.push(attempt.id);
      else if (!stage.flights.has(attempt.id)) stage.launch(attempt);
      return;
    }
    const flight = stage.flights.get(event.id);
    if (!flight) return;
    switch (event.kind) {
      case "started":
        Object.assign(flight, { worker: event.worker, startedAt: event.at ?? this.now(), fraction: 0 });
        this.declinedSince = undefined;
        return;
      case "progress":
        if (event.progress.fraction !== flight.fraction) flight.movedAt = this.now();
        Object.assign(flight, event.progress);
        stage.async ||= event.progress.async === true;
        return;
      case "ended":
        return this.ended(stage, flight, event.outcome);
      case "crashed": {
        const failed = this.unexplained(flight, event.message);
        await this.store.files.publish(this.store.failurePath(flight.attempt, flight.attempt.id), failed);
        return this.ended(stage, flight, { kind: "failed", failed, stored: true });
      }
    }
  }

  private async ended(stage: Stage, flight: Flight, outcome: Outcome): Promise<void> {
    const { attempt } = flight;
    const task = stage.tasks[attempt.index];
    const now = this.now();
    switch (outcome.kind) {
      case "done":
        stage.land(flight);
        this.declinedSince = undefined;
        this.recall(task.flights, stage);
        return this.results.accept(stage, task, outcome.manifest);
      case "failed": {
        stage.land(flight);
        const failed = outcome.failed ?? (await this.store.files.read(this.store.failurePath(attempt, attempt.id)));
        return this.failed(stage, task, failed ?? this.unexplained(flight, "The record of its failure is missing."));
      }
      case "stopped":
        this.retire(flight, stage);
        this.decided = await isOvertaken(this.store, this.start.index);
        return stage.retry(task, now);
      case "declined":
        stage.land(flight);
        if (task.number === attempt.number) task.number--;
        stage.retry(task, now + TICK_MS);
        await this.pulse.checkClaim();
        this.declinedSince ??= now;
        if (now - this.declinedSince < DECLINED_MS || [...stage.flights.values()].some((other) => other.worker)) return;
        return this.halt({ kind: "passing", message: `No worker accepts this run. ${outcome.reason}` }, true);
    }
  }

  private async failed(stage: Stage, task: TaskState, failed: FailedAttempt): Promise<void> {
    const { failure, number, worker } = failed;
    const id = taskId(stage.name, task.index);
    this.timeline.failed(id, failed);
    if (failure.kind === "lost") {
      stage.retry(task, this.now());
      return this.results.suspect(failure.map ?? -1, failure.message);
    }
    task.failures++;
    // A process that had done other tasks may have leaked its memory in them, so a fresh one gets a try.
    const limit = { job: 1, disk: 1, interrupted: 1, memory: 2, passing: Infinity, timeout: Infinity }[failure.kind];
    if (task.failures < Math.min(limit, stage.policy.attempts)) {
      const pause = Math.min(MAX_BACKOFF_MS, FIRST_BACKOFF_MS * 3 ** (task.failures - 1));
      return stage.retry(task, this.now() + pause);
    }
    const infrastructure = failure.kind === "disk" || (failure.kind === "passing" && !failure.stack);
    return this.halt({ ...failure, task: id, attempt: number, worker }, infrastructure);
  }

  private unexplained({ attempt, worker = "unknown", startedAt }: Flight, message: string): FailedAttempt {
    const { id, number, session } = attempt;
    const endedAt = this.now();
    const failure = { kind: "passing", message } as const;
    return { attempt: id, number, session, worker, startedAt: startedAt ?? endedAt, endedAt, failure };
  }

  private recall(flights: readonly Flight[], stage: Stage): void {
    for (const flight of flights) {
      this.unwanted.push(flight.attempt.id);
      this.retire(flight, stage);
    }
  }

  private retire(flight: Flight, stage: Stage): void {
    const report = attemptReport(flight);
    if (report) this.timeline.add(flight.attempt.id, { ...report, state: "stopped", endedAt: this.now() });
    stage.land(flight);
  }

  private dispatch(stage: Stage, { limit, idle }: Capacity): Attempt[] {
    const attempts: Attempt[] = [];
    const now = this.now();
    while (stage.flights.size < limit) {
      const task = stage.nextTask(now);
      const slow = task || attempts.length >= idle ? undefined : stage.straggler(now);
      const chosen = task ?? (slow && stage.tasks[slow.attempt.index]);
      if (!chosen) break;
      const attempt = this.attemptAt(stage, chosen, slow?.worker);
      stage.launch(attempt);
      attempts.push(attempt);
    }
    return attempts;
  }

  private attemptAt(stage: Stage, task: TaskState, copyOf: string | undefined): Attempt {
    const { plan, address } = this.store;
    return {
      ...stage.slotOf(task),
      id: `${taskId(stage.name, task.index)}-${plan.nonce.slice(0, 6)}${this.token}-${++this.dispatched}`,
      workDir: address.workDir,
      run: plan.id,
      nonce: plan.nonce,
      version: plan.version,
      session: this.start.index,
      claim: this.start.decision.claim,
      number: task.number + 1,
      hosts: task.hosts,
      copyOf,
    };
  }

  private async commit(): Promise<void> {
    const { files, plan } = this.store;
    const { claim } = this.start.decision;
    const staged = this.results.counted.flatMap((stage) => stage.winners().flatMap((manifest) => manifest.files));
    await this.pulse.checkClaim();
    // What a replay after a power cut will need.
    const needed = [this.store.path("plan.json"), plan.bundle.path, this.store.folder];
    await eachLimited(needed, (path) => files.flush(path));
    const report = ending(withOutputs(this.report(), plan, staged), "committing");
    const commit = await prepareCommit(files, plan, claim, staged, report.counters);
    await this.decide({ kind: Object.keys(commit.parts).length > 0 ? "load" : "commit", claim, commit, report });
  }

  /** With `keep`, finished tasks' staged files wait for a resume. Otherwise the output folder is left as it was found. */
  private async halt(failure: TaskFailure, keep: boolean): Promise<void> {
    const { stages } = this.results;
    const staged = stages.length === 0 || stages.some((stage) => stage.winners().some(({ files }) => files.length > 0));
    const report = stopped(this.report(), failure);
    // On a full disk this makes room for the decision; and if that fails too, nobody takes the run for alive.
    const beats = [this.store.path("progress.json"), ...heartbeatPaths(this.store, this.start.decision.claim)];
    if (failure.kind === "disk") for (const path of beats) await this.store.files.remove(path);
    await this.decide({ kind: "stop", claim: this.start.decision.claim, discard: !(keep && staged), report });
  }

  /** If another decision came first, that one holds. */
  private async decide(decision: Decision): Promise<void> {
    await decide(this.store, this.start.index, decision);
    this.decided = true;
  }
}

function excessOfBadRecords(stages: readonly Stage[], limit: number): TaskFailure | undefined {
  const total = stages.reduce((sum, stage) => sum + (stage.counters.BAD_RECORDS ?? 0), 0);
  if (total <= limit) return undefined;
  const message =
    `The run has met ${total} bad records so far, and --max-bad-records allows ${limit}. ` +
    `Raise it to have them all set aside in _rejected/, or leave it out to see the first.`;
  return { kind: "job", message };
}
