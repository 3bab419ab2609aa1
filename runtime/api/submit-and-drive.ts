/** Takes a job's folder through bundling, planning and driving. */

import { hasPassword } from "../base/index.js";
import { prune, sinksOn } from "../commit/index.js";
import { type Bundle, loadBundle } from "../job/index.js";
import type { RunSummary } from "../ledger/index.js";
import { pipelineProgram } from "../pipeline/index.js";
import { jobProgram, newNonce, newRunId, type Program, type RunOptions, submit, workDirOf } from "../plan/index.js";
import type { ProcessProfile, TaskPool } from "../pool/index.js";
import { bundleJob, openFolder } from "../project/index.js";
import type { Fleet } from "../schedule/index.js";
import { conclude } from "./conclude.js";
import { driveLocally, driveOnFleet } from "./drive.js";
import { shownOutputsOf } from "./result-tables.js";

/** A fleet with no workers yet will have some, so its run is not planned as one task. */
const SLOTS_OF_EMPTY_FLEET = 8;

const loadThrowaway = () => import("./throwaway-run.js");

/** What a run is driven with. The pool of a fleet run starts no process unless a dead run's commit must be finished. */
interface Engine {
  readonly pool: TaskPool;
  readonly fleet?: Promise<Fleet>;
}

export async function submitAndDrive(
  options: RunOptions,
  engine: Engine,
  start: { readonly profile: ProcessProfile; readonly submittedAt: number },
): Promise<RunSummary> {
  const { pool } = engine;
  const nonce = newNonce();
  const bundle = await bundleJob(options.job, options);
  // A password is handed over with the bundle, and is not known yet.
  const locations = JSON.stringify([options.input, options.side, options.output]);
  if (!hasPassword(locations)) pool.preload({ ...bundle, group: nonce, profile: start.profile, environment: {} });
  const program = await loadProgram(bundle);
  const fleet = await engine.fleet;
  const submission = {
    ...start,
    address: { workDir: workDirOf(options), id: options.runId ?? newRunId(program.name) },
    bundle,
    jobFolder: openFolder(options.job).path,
    options,
    slots: fleet ? (await fleet.slots()) || SLOTS_OF_EMPTY_FLEET : pool.slots,
    fleet: fleet !== undefined,
    nonce,
  };
  if (options.sample !== undefined) return (await loadThrowaway()).runSample(program, submission, pool, options);
  const shown = options.output === undefined && !fleet && bundle.kind === "job" ? shownOutputsOf(program.jobs[0]) : [];
  if (shown.length > 0) return (await loadThrowaway()).runForTables(program, submission, pool, options, shown);
  const store = await submit(submission, program, sinksOn(pool));
  const report = await (fleet ? driveOnFleet(store, fleet, options) : driveLocally(store, pool, options));
  await prune(store.address.workDir, sinksOn(pool)).catch(() => {});
  return conclude(report, options);
}

export async function loadProgram(bundle: Bundle): Promise<Program> {
  const loaded = await loadBundle(bundle);
  return bundle.kind === "job" ? jobProgram(loaded.jobs[0]) : pipelineProgram(loaded);
}
