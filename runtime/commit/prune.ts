/** Keeps a work directory from growing with every run. */

import {
  endedFolder,
  endedPath,
  Files,
  findRun,
  isActive,
  listRuns,
  type RunReport,
  runsFolder,
} from "../ledger/index.js";
import type { Sinks } from "./settle.js";
import { giveUp } from "./steering.js";

const KEPT_RECORDS = 100;
const KEPT_FAILED_RUNS = 5;

/**
 * For a run that has stopped. After a failure in its own code, the same bundle would only fail again; and once a later
 * run has written the same output, resuming would put old data in its place.
 */
export function isWorthResuming(report: RunReport, others: readonly RunReport[]): boolean {
  const { state, failure, purpose, submittedAt } = report;
  if (state === "failed" && (failure?.kind === "job" || failure?.kind === "memory")) return false;
  const supersedes = (other: RunReport): boolean =>
    other.state === "succeeded" && other.purpose === purpose && other.submittedAt > submittedAt;
  return isActive(state) || purpose === undefined || !others.some(supersedes);
}

/** Does its work in batches, so that most calls cost two listings. */
export async function prune(workDir: string, sinks: Sinks, files: Files = new Files()): Promise<void> {
  const [live, ended] = await Promise.all([files.names(runsFolder(workDir)), files.names(endedFolder(workDir))]);
  if (ended.length <= 2 * KEPT_RECORDS && live.length <= 2 * KEPT_FAILED_RUNS) return;
  const unended = new Set(live);
  const runs = await listRuns(workDir, files);
  const failed = runs.filter((report) => unended.has(report.runId) && !isWorthResuming(report, runs));
  for (const { runId: id } of failed.slice(KEPT_FAILED_RUNS)) {
    const store = await findRun({ workDir, id }, files);
    if (store) await giveUp(store, sinks);
  }
  const records = runs.filter(({ runId }) => !unended.has(runId)).sort((a, b) => (b.endedAt ?? 0) - (a.endedAt ?? 0));
  for (const { runId: id } of records.slice(KEPT_RECORDS)) await files.remove(endedPath({ workDir, id }));
}
