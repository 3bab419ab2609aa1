/** Continues a run that stopped: with its stored code and plan, or planned afresh from new code. */

import { UsageError, version } from "../base/index.js";
import { isOpen, restart, sinksOn, sweep } from "../commit/index.js";
import {
  Files,
  findEnded,
  findRun,
  isActive,
  latestDecision,
  type RunAddress,
  type RunPlan,
  type RunReport,
  type RunStore,
  type RunSummary,
  summaryOf,
} from "../ledger/index.js";
import { type DriveOptions, replan } from "../plan/index.js";
import { bundleJob, codeFolderOf } from "../project/index.js";
import { conclude } from "./conclude.js";
import { driveLocally, driveOnFleet } from "./drive.js";
import { locateRun, withFleet } from "./operations.js";
import { poolFor } from "./run.js";
import { loadProgram } from "./submit-and-drive.js";

export interface ResumeOptions extends DriveOptions {
  /** The folder of a job or a pipeline, whose code takes the place of the stored one. Unchanged finished steps are kept. */
  readonly newCode?: string;
}

/** Runs on the fleet if `redis` is given, and otherwise here. */
export function resume(id: string, options: ResumeOptions = {}): Promise<RunSummary> {
  return withFleet(options, async (fleet) => {
    const { address, report } = await locateRun(id, options, fleet);
    const found = await findRun(address);
    if (!found || (await found.hasEnded())) return resumeEnded(address, report);
    const isDriven = isActive(report.state) && (!report.fleet || (options.newCode && report.state !== "waiting"));
    if (isDriven) throw new UsageError(`Run ${id} is still running.`);
    requireSecrets(found.plan);
    const pool = poolFor(options, found.plan.profile.memory);
    try {
      const isDecided = !(await isOpen(found, (await latestDecision(found)).decision));
      const slots = (await fleet?.slots()) || pool.slots;
      const store = isDecided ? found : await withUsableCode(found, options.newCode, slots);
      // Workers decline another version's run, and finishing its commit needs none of them.
      const onFleet = store.plan.version === version ? fleet : undefined;
      await restart(store, sinksOn(pool), onFleet !== undefined);
      return conclude(
        await (onFleet ? driveOnFleet(store, onFleet, options) : driveLocally(store, pool, options)),
        options,
      );
    } finally {
      await pool.close();
    }
  });
}

async function withUsableCode(store: RunStore, newCode: string | undefined, slots: number): Promise<RunStore> {
  const { id, version: stored } = store.plan;
  if (newCode !== undefined) {
    const bundle = await bundleJob(newCode, store.address);
    return replan(store, await loadProgram(bundle), { bundle, slots, jobFolder: codeFolderOf(newCode) });
  }
  if (stored === version) return store;
  throw new UsageError(
    `Run ${id} was planned by Millrace ${stored}, and this is ${version}. ` +
      `To plan it afresh from the job's source and run every task again: millrace resume ${id} --new-code JOB`,
  );
}

async function resumeEnded(address: RunAddress, report: RunReport): Promise<RunSummary> {
  const files = new Files();
  await sweep(files, address, (await findEnded(address, files))?.claims ?? []);
  if (report.state === "succeeded") return summaryOf(report);
  const fate = report.state === "cancelled" ? "cancelled" : "cleaned up";
  throw new UsageError(`Run ${address.id} was ${fate}, so it cannot be resumed.`);
}

function requireSecrets({ secrets }: RunPlan): void {
  const [name, url] = Object.entries(secrets).find(([variable]) => !process.env[variable]) ?? [];
  if (name === undefined) return;
  throw new UsageError(
    `Passwords are not stored. Set the environment variable ${name} to ${url}, with the password, and resume again.`,
  );
}
