/** Steers a run from outside its coordinator: stops it, cancels it, or starts it again. */
import { failureOf, UsageError } from "../base/index.js";
import {
  claimName,
  type Decision,
  ending,
  findRun,
  heartbeat,
  isActive,
  noSuchRun,
  type Progress,
  type RunAddress,
  type RunReport,
  type RunStore,
  readRun,
  stopped,
  type TaskFailure,
} from "../ledger/index.js";
import { TaskPool } from "../pool/index.js";
import { claimFolders, folderWithoutClaim } from "./claim.js";
import { releaseClaims, type Sinks, settle, steer } from "./settle.js";
import { sinksOn } from "./sinks.js";

/** Stops a run, keeping its work for a resume. Does nothing to one that has stopped or begun to commit. */
export async function haltRun(address: RunAddress, failure: TaskFailure): Promise<void> {
  const store = await findRun(address);
  if (store) await halt(store, failure);
}

export async function halt(store: RunStore, failure: TaskFailure): Promise<void> {
  const { index, decision } = await steer(store, ({ decision: { kind, claim } }, report) => {
    const untouched = report.stages.every((stage) => stage.done + stage.running === 0) && failure.kind === "job";
    return kind === "start" ? { kind: "stop", claim, discard: untouched, report: stopped(report, failure) } : undefined;
  });
  if (decision.kind === "stop" && decision.discard) await releaseClaims(store, index);
}

/** Ends a run for good and removes its files. One that has begun to commit is left to finish. */
export async function cancelRun(address: RunAddress): Promise<RunReport> {
  const store = await findRun(address);
  const report = store ? await withSinks((sinks) => cancel(store, sinks)) : await readRun(address);
  if (!report) throw noSuchRun(address);
  return report;
}

export async function cancel(store: RunStore, sinks: Sinks): Promise<RunReport> {
  const { decision } = await steer(store, async ({ decision: last }, report): Promise<Decision | undefined> => {
    if (!(await isOpen(store, last))) return undefined;
    return { kind: "cancel", claim: last.claim, report: ending(report, "cancelled") };
  });
  if (decision.kind !== "load" && decision.kind !== "commit") return settle(store, sinks);
  const { id } = store.plan;
  throw new UsageError(
    `Run ${id} has begun to commit, so it is too late to cancel. "millrace resume ${id}" finishes it.`,
  );
}

/** Ends a stopped run, and keeps its report unchanged. False if it is active, or has begun to commit. */
export async function giveUp(store: RunStore, sinks: Sinks): Promise<boolean> {
  const { decision } = await steer(store, async ({ decision: last }, report): Promise<Decision | undefined> => {
    if (isActive(report.state) || !(await isOpen(store, last))) return undefined;
    return { kind: "cancel", claim: last.claim, report };
  });
  if (decision.kind === "cancel") await settle(store, sinks);
  return decision.kind === "cancel";
}

/** Starts a new session of a run, which fences off any coordinator that it still has. It then needs driving. */
export async function restart(store: RunStore, sinks: Sinks, fleet: boolean): Promise<void> {
  const { files, plan } = store;
  let reclaim = false;
  const { index, decision } = await steer(store, async ({ index, decision: last }): Promise<Decision | undefined> => {
    if (!(await isOpen(store, last))) return undefined;
    reclaim = (last.kind === "stop" && last.discard) || (await folderWithoutClaim(store, last.claim)) !== undefined;
    return { kind: "start", fleet, claim: reclaim ? claimName(plan.nonce, index + 1) : last.claim };
  });
  if (decision.kind !== "start" || (await store.hasEnded())) return;
  try {
    const progress = await files.read<Progress>(store.path("progress.json"));
    if (progress)
      await files.write(store.path("progress.json"), { ...progress, beat: fleet ? undefined : heartbeat(false) });
    await store.makeSubfolders();
    if (!reclaim) return;
    await releaseClaims(store, index);
    await claimFolders(store, decision.claim, sinks);
  } catch (error) {
    await halt(store, failureOf(error));
    throw error;
  }
}

/** Whether the run can still be restarted or cancelled. That includes a commit whose staged files are gone. */
export async function isOpen(store: RunStore, { kind, claim }: Decision): Promise<boolean> {
  if (kind === "load" || kind === "commit") return (await folderWithoutClaim(store, claim)) !== undefined;
  return kind !== "cancel";
}

/** Gives `action` a pool of its own. A process starts only if the run has an output with a target. */
export async function withSinks<Result>(action: (sinks: Sinks) => Promise<Result>): Promise<Result> {
  const pool = new TaskPool({ slots: 1 });
  return action(sinksOn(pool)).finally(() => pool.close());
}
