/** Why a process cannot serve a run, in words that say what to do. */
import { version } from "../base/index.js";
import { folderWithoutClaim } from "../commit/index.js";
import { Files, findEnded, findRun, latestDecision, type RunAddress, type RunStore } from "../ledger/index.js";

/** Has neither for a run that has ended. */
export async function examineRun(
  address: RunAddress,
  files: Files = new Files(),
): Promise<{ readonly store?: RunStore; readonly refusal?: string }> {
  const store = await findRun(address, files);
  if (!store) return (await findEnded(address, files)) ? {} : { refusal: unseenWorkDir(address) };
  if (store.plan.version !== version) return { refusal: otherVersion(store.plan.version) };
  const { decision } = await latestDecision(store);
  if (decision.kind === "stop" || decision.kind === "cancel") return { store };
  const folder = await folderWithoutClaim(store, decision.claim);
  return folder === undefined || (await store.hasEnded()) ? { store } : { refusal: unseenOutput(folder) };
}

export function otherVersion(wanted: string): string {
  return `The run needs Millrace version ${wanted}, and this is version ${version}. Use the same version everywhere.`;
}

export function unseenWorkDir({ workDir }: RunAddress): string {
  return (
    `The worker cannot see the run in the work directory ${workDir}. ` +
    `Mount it at the same path on every worker, or give a --work-dir on storage that they share.`
  );
}

export function unseenOutput(folder: string): string {
  return (
    `The worker cannot see the output folder ${folder}. ` +
    `Mount it at the same path on every worker, or give an --output on storage that they share.`
  );
}
