/** Drives a stored run to its end, on a local pool or on a fleet. */

import { hostname } from "node:os";
import { failureOf } from "../base/index.js";
import { type RunReport, type RunStore, readRun, stopped, type Watch } from "../ledger/index.js";
import type { DriveOptions } from "../plan/index.js";
import type { TaskPool } from "../pool/index.js";
import { AttemptRunner, type CoordinateOptions, coordinate, type Executor, type Fleet } from "../schedule/index.js";

export type LocalWatch = Watch & Pick<CoordinateOptions, "runFunction">;

/** Several runs may share one pool. Resolves in whatever state the run ends. */
export async function driveLocally(store: RunStore, pool: TaskPool, watch: LocalWatch = {}): Promise<RunReport> {
  const runner = new AttemptRunner(pool, { worker: "local", hosts: [hostname(), "localhost"] });
  runner.remember(store);
  const executor: Executor = {
    capacity: () => ({ limit: pool.slots, idle: pool.idle }),
    execute: (attempt, hooks) => runner.run(attempt, { ...hooks, onLog: watch.onLog }),
  };
  try {
    const { signal: interrupt, onProgress, onLog, runFunction } = watch;
    return await coordinate(store, executor, { pool, interrupt, onProgress, onLog, runFunction });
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
