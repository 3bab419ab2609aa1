/** Follows a run from outside. Its state is read from storage: Redis only says when to look, and why nothing moves. */
import { Alarm, type Failure, MillraceError, redact, repeat, TransientError, version } from "../../base/index.js";
import { haltRun } from "../../commit/index.js";
import {
  findRun,
  INTERRUPTED,
  isActive,
  noSuchRun,
  type RunAddress,
  type RunReport,
  type RunStore,
  readOpenRun,
  readRun,
  type Watch,
} from "../../ledger/index.js";
import type { Link } from "../redis/link.js";
import { newsOf } from "../redis/messages.js";
import { obstacleTo } from "../redis/presence.js";
import { findEntry, keepRegistered, keyOf, newEntry, unregister } from "../redis/registry.js";

const PROGRESS_INTERVAL_MS = 250;
const CHECK_INTERVAL_MS = 500;
const STORAGE_RETRY_MS = 5000;
/** Workers that would accept may be only just starting, or coming back with Redis. */
const REFUSALS_BEFORE_GIVING_UP = 4;
/** How long a run that has been decided is given to clean up after itself. */
const CLEAN_UP_MS = 10_000;

export class RunWatcher {
  private readonly key: string;
  private readonly alarm = new Alarm();
  private store?: RunStore;
  private last?: RunReport;
  private failure?: Failure;
  private notice?: string;
  private refusals = 0;

  constructor(
    private readonly link: Link,
    private readonly run: RunAddress,
    private readonly watch: Watch,
  ) {
    this.key = keyOf(run);
  }

  async follow(): Promise<RunReport> {
    const { signal } = this.watch;
    const subscribed = this.link
      .subscribe(newsOf(this.key), ({ failure }) => {
        this.failure ??= failure;
        this.alarm.ring();
      })
      .catch(() => undefined);
    signal?.addEventListener("abort", this.alarm.ring);
    try {
      const report = await this.untilStopped();
      if (isActive(report.state)) return await this.halt();
      await this.untilCleanedUp();
      return report;
    } finally {
      signal?.removeEventListener("abort", this.alarm.ring);
      void subscribed.then((unsubscribe) => unsubscribe?.());
    }
  }

  /** The report is still active if the run must be halted. */
  private async untilStopped(): Promise<RunReport> {
    const { signal, onProgress } = this.watch;
    const checks = repeat(
      CHECK_INTERVAL_MS,
      () => this.check(),
      () => this.notifyOfOutage(),
    );
    try {
      for (;;) {
        const report = await this.readPatiently();
        // A commit cannot be interrupted.
        if (!isActive(report.state) || this.failure || (signal?.aborted && report.state !== "committing"))
          return report;
        onProgress?.(report);
        await this.alarm.wait(PROGRESS_INTERVAL_MS);
      }
    } finally {
      void checks.stop();
    }
  }

  private async check(): Promise<void> {
    if (!this.link.connected) return this.notifyOfOutage();
    const entry = await findEntry(this.link, this.key);
    // A run ends in storage before it leaves the registry, and must not be brought back then.
    if (!entry && (this.failure || !isActive((await this.read()).state))) return;
    const { dispatch } = entry ?? (await keepRegistered(this.link, newEntry(this.run, version)));
    const obstacle = await obstacleTo(this.link, dispatch);
    this.refusals = obstacle?.refused ? this.refusals + 1 : 0;
    if (!obstacle?.refused) this.notify(obstacle?.message);
    else if (this.refusals >= REFUSALS_BEFORE_GIVING_UP) this.failure = { kind: "job", message: obstacle.message };
  }

  /** The coordinator removes the run's entry once its staged files are gone. */
  private async untilCleanedUp(): Promise<void> {
    const deadline = Date.now() + CLEAN_UP_MS;
    while (this.link.connected && Date.now() < deadline && !this.watch.signal?.aborted) {
      if (!(await findEntry(this.link, this.key).catch(() => undefined))) return;
      await this.alarm.wait(PROGRESS_INTERVAL_MS);
    }
  }

  private async halt(): Promise<RunReport> {
    const failure: Failure = this.failure ?? INTERRUPTED;
    const halted = await haltRun(this.run, failure).then(
      () => this.read(),
      () => undefined,
    );
    if (!halted || isActive(halted.state)) throw this.unfinished(failure);
    if (this.link.connected) await unregister(this.link, this.key).catch(() => {});
    return halted;
  }

  /** The run does not need its watcher, so an outage of storage here is no reason to end the command. */
  private async readPatiently(): Promise<RunReport> {
    for (;;) {
      try {
        return await this.read();
      } catch (error) {
        if (!(error instanceof TransientError) || this.watch.signal?.aborted) throw error;
        if (this.failure) throw this.unfinished(this.failure);
        this.watch.onNotice?.(`Cannot read the run's progress: ${redact(error.message)}`);
        await this.alarm.wait(STORAGE_RETRY_MS);
      }
    }
  }

  /** A plan can be tens of megabytes, so it is read once. */
  private async read(): Promise<RunReport> {
    this.store ??= await findRun(this.run);
    const report = await (this.store ? readOpenRun(this.store, this.last) : readRun(this.run));
    if (!report) throw noSuchRun(this.run);
    this.last = report;
    return report;
  }

  private unfinished({ message }: Failure): MillraceError {
    return new MillraceError(
      `${message}\nThe run has not finished. To go on: millrace resume ${this.run.id} --redis URL`,
    );
  }

  private notifyOfOutage(): void {
    this.notify(`Redis at ${this.link.settings.label} is not answering. The run goes on when it is back.`);
  }

  private notify(message: string | undefined): void {
    if (message !== undefined && message !== this.notice) this.watch.onNotice?.(message);
    this.notice = message;
  }
}
