/** Drives a stored run to its end, on a local pool or on a fleet. */
import { hostname } from "node:os";
import { failureOf, MillraceError, redact } from "../base/index.js";
import {
  isActive,
  type RunReport,
  type RunStore,
  type RunSummary,
  readRun,
  stopped,
  summaryOf,
  type Watch,
} from "../ledger/index.js";
import { type DriveOptions, workDirOf } from "../plan/index.js";
import type { TaskPool } from "../pool/index.js";
import { AttemptRunner, coordinate, type Executor, type Fleet } from "../schedule/index.js";

/** A run ended without its output. */
export class RunFailedError extends MillraceError {
  override name = "RunFailedError";
  readonly summary: RunSummary;

  constructor(summary: RunSummary) {
    super(explain(summary));
    this.summary = summary;
  }
}

/** Several runs may share one pool. Resolves in whatever state the run ends. */
export async function driveLocally(store: RunStore, pool: TaskPool, watch: Watch = {}): Promise<RunReport> {
  const runner = new AttemptRunner(pool, { worker: "local", hosts: [hostname(), "localhost"] });
  runner.remember(store);
  const executor: Executor = {
    capacity: () => ({ limit: pool.slots, idle: pool.idle }),
    execute: (attempt, hooks) => runner.run(attempt, { ...hooks, onLog: watch.onLog }),
  };
  try {
    return await coordinate(store, executor, {
      pool,
      interrupt: watch.signal,
      onProgress: watch.onProgress,
      onLog: watch.onLog,
    });
  } catch (error) {
    // Storage would not take the decision, or its replay. Without a heartbeat, the run can be resumed at once.
    const report = await readRun(store.address).catch(() => undefined);
    await store.files.remove(store.path("progress.json")).catch(() => {});
    if (!report || report.state === "cancelled") throw error;
    if (report.state === "succeeded") return report;
    const failure = failureOf(error);
    return stopped(report, { ...failure, kind: failure.kind === "disk" ? "disk" : "passing", stack: undefined });
  }
}

export async function driveOnFleet(store: RunStore, fleet: Fleet, options: DriveOptions): Promise<RunReport> {
  await fleet.enqueue(store.address);
  if (!options.detach) return fleet.watch(store.address, options);
  const obstacle = await fleet.explain(store.address);
  if (obstacle) options.onNotice?.(obstacle);
  return (await readRun(store.address)) as RunReport;
}

/** Throws unless the run has succeeded, or has been left to a fleet. */
export function conclude(report: RunReport, { detach }: DriveOptions): RunSummary {
  const summary = summaryOf(report);
  if (report.state === "succeeded" || (detach && isActive(report.state))) return summary;
  throw new RunFailedError(summary);
}

/** Why a run did not succeed, and what can be done. */
export function explain({ runId, state, failure, workDir, fleet }: RunSummary): string {
  if (state === "cancelled") return `Run ${runId} was cancelled.`;
  if (!failure) return `Run ${runId} has been resumed by another command, which now drives it.`;
  const { kind, message, stack = [], task, attempt = 1, worker } = failure;
  const where = [task && `task ${task}`, attempt > 1 && `attempt ${attempt}`, fleet && worker && `worker ${worker}`];
  const place = where.filter(Boolean).join(", ");
  const [first, ...rest] = redact(message).split("\n");
  const frames = stack.map((frame) => `    at ${frame.replace(`${process.cwd()}/`, "")}`);
  const lines = [
    first,
    ...frames,
    ...rest,
    `Run ${runId} ${state === "failed" ? "failed" : "stopped"}${place && ` in ${place}`}.`,
  ];
  if (kind !== "job" && kind !== "memory") {
    const flags = `${workDir === workDirOf({}) ? "" : ` --work-dir ${workDir}`}${fleet ? " --redis URL" : ""}`;
    lines.push(`To go on from where it stopped: millrace resume ${runId}${flags}`);
  }
  return lines.join("\n");
}
