/** Keeps one BullMQ job for each registered run, and coordinates the runs whose jobs this worker gets. */
import { setTimeout as sleep } from "node:timers/promises";
import { DelayedError, type Job, Queue, WaitingError } from "bullmq";
import { failureOf, repeat, TransientError } from "../../base/index.js";
import { haltRun } from "../../commit/index.js";
import type { RunReport } from "../../ledger/index.js";
import { coordinate } from "../../schedule/index.js";
import { RUNS_QUEUE } from "../redis/link.js";
import { newsOf } from "../redis/messages.js";
import { declinedByAll, listWorkers } from "../redis/presence.js";
import {
  addDeclinedTime,
  findEntry,
  keepRegistered,
  listEntries,
  type RunEntry,
  recordBacklog,
  resetDeclinedTime,
  unregister,
} from "../redis/registry.js";
import { queueOptions } from "../redis/task-queue.js";
import { Consumer, putBack } from "./consumer.js";
import { QueueExecutor } from "./queue-executor.js";
import type { WorkerContext } from "./worker-context.js";

/** A coordinator mostly waits, so it takes no task slot. */
const MAX_COORDINATORS = 1000;
/** How long a declined run stays out of the queue before another worker may try it. */
const DECLINED_DELAY_MS = 100;
/**
 * How long a run that every worker declines is remembered. A removed work directory looks just like one that is not
 * mounted, and a worker that has it may yet come. Meanwhile the run has no job, and so costs next to nothing.
 */
const MAX_DECLINED_MS = 24 * 3_600_000;
/** The pauses before a coordinator that has thrown is opened again, in ticks. */
const RETRY_PAUSES = [0.1, 0.5, 1, 2, 4];

export class RunConsumer extends Consumer<RunEntry> {
  readonly queue: Queue<RunEntry>;

  constructor(private readonly context: WorkerContext) {
    super(context, {
      queue: RUNS_QUEUE,
      concurrency: MAX_COORDINATORS,
      process: (job, signal) => this.take(job, signal),
      onFailed: (job, error) => context.log.error({ run: job.data.id, error }, "dropped the run's job"),
    });
    this.queue = new Queue(RUNS_QUEUE, queueOptions(context.link));
  }

  /** Every worker may call this for the same run: BullMQ ignores an id that it already holds. */
  async enqueue(key: string): Promise<void> {
    const entry = await findEntry(this.context.link, key);
    if (!entry) return;
    this.abort("unwanted", ({ data }) => data.key === key && data.dispatch !== entry.dispatch);
    await this.add([entry]);
  }

  /** Covers runs that were submitted while no worker was listening. One worker a tick does it. */
  async sweep(): Promise<void> {
    const { link, tick, id } = this.context;
    if (!(await link.redis.set(link.key("sweeper"), id, "PX", tick, "NX"))) return;
    const entries = await listEntries(link);
    const workers = entries.length > 0 ? await listWorkers(link) : [];
    const declined = entries.filter(({ dispatch }) => declinedByAll(workers, dispatch));
    await this.add(entries.filter((entry) => !declined.includes(entry)));
    await Promise.all(declined.map((entry) => this.age(entry)));
  }

  /** Time is counted in sweeps, so that it passes only while there are workers to decline the run. */
  private async age({ key, dispatch, id: run, workDir }: RunEntry): Promise<void> {
    const { link, tick, log } = this.context;
    if ((await addDeclinedTime(link, key, tick)) < MAX_DECLINED_MS) return;
    if (await unregister(link, key, dispatch)) log.warn({ run, workDir }, "forgot a run that every worker declines");
  }

  async add(entries: readonly RunEntry[]): Promise<void> {
    await this.queue.addBulk(entries.map((data) => ({ name: "run", data, opts: { jobId: data.dispatch } })));
  }

  private async take(job: Job<RunEntry>, signal: AbortSignal): Promise<void> {
    const { link, admission } = this.context;
    const entry = job.data;
    if ((await findEntry(link, entry.key))?.dispatch !== entry.dispatch) return;
    if (await admission.accepts(entry)) {
      if (await this.coordinate(entry, signal)) return void (await unregister(link, entry.key, entry.dispatch));
      if (signal.reason === "leaving") await putBack(job);
      if (signal.reason === "unwanted") return;
      if (signal.reason === "lost") {
        await keepRegistered(link, entry);
        throw new WaitingError();
      }
    }
    // The job is added again when a worker joins, or changes its mind.
    if (declinedByAll(await listWorkers(link), entry.dispatch)) return;
    await job.moveToDelayed(Date.now() + DECLINED_DELAY_MS, job.token);
    throw new DelayedError();
  }

  /** True if the run has ended or was given up. False if this worker steps down, or now declines the run. */
  private async coordinate(entry: RunEntry, signal: AbortSignal): Promise<boolean> {
    const log = this.context.log.child({ run: entry.id });
    log.info({ workDir: entry.workDir }, "coordinating");
    for (let failures = 0; !signal.aborted; failures++) {
      try {
        const { state } = await this.drive(entry, signal);
        log.info({ state }, "run ended");
        return true;
      } catch (error) {
        if (signal.aborted) break;
        log.warn({ error }, "the coordinator failed");
        const last = failures === RETRY_PAUSES.length;
        // It may be only this worker that has lost sight of the run.
        if ((last || !(error instanceof TransientError)) && !(await this.context.admission.reconsider(entry))) break;
        if (last) return this.giveUp(entry, error);
        await sleep(RETRY_PAUSES[failures] * this.context.tick, undefined, { signal }).catch(() => {});
      }
    }
    log.info({ reason: signal.reason ?? "declined" }, "stepped down");
    return false;
  }

  private async drive(entry: RunEntry, stepDown: AbortSignal): Promise<RunReport> {
    const { link, log, tick, lease, pool } = this.context;
    const executor = new QueueExecutor(this.context, entry);
    let remaining = 1;
    const check = async (): Promise<void> => {
      const [standing] = await Promise.all([
        keepRegistered(link, entry),
        executor.check(),
        recordBacklog(link, entry.key, executor.backlog(remaining), lease),
      ]);
      if (standing.dispatch !== entry.dispatch) this.abort("unwanted", (job) => job.id === entry.dispatch);
    };
    const checks = repeat(tick, check, (error) => log.warn({ run: entry.id, error }, "could not check on tasks"));
    try {
      const [adopted] = await Promise.all([executor.open(), resetDeclinedTime(link, entry.key)]);
      const onProgress = (report: RunReport): void => {
        remaining = remainingIn(report);
      };
      return await coordinate(entry, executor, { pool, stepDown, adopted, onProgress });
    } finally {
      executor.close();
      await checks.stop();
    }
  }

  /** Storage may be what is wrong, so whoever watches is told directly too. */
  private async giveUp(entry: RunEntry, error: unknown): Promise<true> {
    const { kind, message } = failureOf(error);
    const failure = { kind, message };
    await haltRun(entry, failure).catch(() => {});
    await this.context.link.publish(newsOf(entry.key), { failure });
    return true;
  }
}

/** More workers would not help the stages that cannot start yet. */
function remainingIn(report: RunReport): number {
  return report.stages.reduce((total, { waiting, tasks, done }) => (waiting ? total : total + tasks - done), 0);
}
