/** Takes a job's folder through bundling, planning and driving. */

import { hasPassword } from "../base/index.js";
import { prune, sinksOn } from "../commit/index.js";
import { type Bundle, loadBundle } from "../job/index.js";
import type { RunSummary } from "../ledger/index.js";
import { programOf } from "../pipeline/index.js";
import { newNonce, newRunId, type Program, type RunOptions, submit, workDirOf } from "../plan/index.js";
import type { ProcessProfile } from "../pool/index.js";
import { bundleJob, openFolder } from "../project/index.js";
import { conclude, driveLocally, driveOnFleet } from "./drive.js";
import type { Engine } from "./run.js";

/** A fleet with no workers yet will have some, so its run is not planned as one task. */
const SLOTS_OF_EMPTY_FLEET = 8;

export async function submitAndDrive(
  options: RunOptions,
  engine: Engine,
  start: { readonly profile: ProcessProfile; readonly submittedAt: number },
): Promise<RunSummary> {
  const { pool } = engine;
  const nonce = newNonce();
  const bundle = await bundleJob(options.job);
  // A password is handed over with the bundle, and is not known yet.
  const locations = JSON.stringify([options.input, options.side, options.output]);
  if (!hasPassword(locations)) pool.preload({ ...bundle, group: nonce, profile: start.profile, environment: {} });
  const program = await (bundle.kind === "job" ? jobIn(bundle) : pipelineIn(bundle));
  const fleet = await engine.fleet;
  const submission = {
    ...start,
    address: { workDir: workDirOf(options), id: options.runId ?? newRunId(program.name) },
    bundle,
    jobFolder: openFolder(options.job).path,
    options,
    slots: fleet ? (await fleet.slots()) || SLOTS_OF_EMPTY_FLEET : pool.slots,
    fleet: fleet !== undefined,
    sinks: sinksOn(pool),
    nonce,
  };
  if (options.sample !== undefined)
    return (await import("./try-sample.js")).runSample(program, submission, pool, options);
  const store = await program.submit(submission);
  const report = await (fleet ? driveOnFleet(store, fleet, options) : driveLocally(store, pool, options));
  await prune(store.address.workDir, submission.sinks).catch(() => {});
  return conclude(report, options);
}

async function jobIn(bundle: Bundle): Promise<Program> {
  const [job] = (await loadBundle(bundle)).jobs;
  return { name: job.declaration.name, jobs: [job], submit: (submission) => submit({ ...submission, job }) };
}

async function pipelineIn(bundle: Bundle): Promise<Program> {
  return programOf(await loadBundle(bundle));
}
