import { childOf, codeOf, retryWhile, UsageError } from "../base/index.js";
import { foldersOf, heartbeat, latestDecision, type RunStore } from "../ledger/index.js";
import { mayOverlap } from "./replacement.js";
import {
  argumentsFor,
  CLAIM_FILE,
  type Claim,
  findRival,
  finishRival,
  HEARTBEAT_FILE,
  type Rival,
  removeUnseen,
  rivalsIn,
  stopRival,
} from "./rivals.js";
import type { Sinks } from "./settle.js";
import { earlierOutput } from "./success-file.js";

/** Two runs that claim a folder at once both withdraw, and try again after a random part of each of these. */
const RACE_PAUSES_MS = [20, 40, 60, 80, 100];

export async function claimFolders(store: RunStore, claim: string, sinks: Sinks): Promise<void> {
  for (const folder of foldersOf(store.plan)) await claimFolder(store, folder, claim, sinks);
}

/** The first output folder that lacks the claim: it was removed, or this machine does not see it. */
export async function folderWithoutClaim({ files, plan }: RunStore, claim: string): Promise<string | undefined> {
  for (const folder of foldersOf(plan)) if (!(await files.exists(childOf(folder, claim, CLAIM_FILE)))) return folder;
  return undefined;
}

/** Where a run that cannot see our work directory looks for signs of life. */
export function heartbeatPaths({ plan }: RunStore, claim: string): string[] {
  return foldersOf(plan).map((folder) => childOf(folder, claim, HEARTBEAT_FILE));
}

async function claimFolder(store: RunStore, folder: string, claim: string, sinks: Sinks): Promise<void> {
  const { files } = store;
  const staging = childOf(folder, claim);
  let contested = false;
  const tryToClaim = async (): Promise<boolean> => {
    for (const rival of await conflictsIn(store, folder)) await evict(store, rival, sinks);
    await checkEarlierOutput(store, folder);
    const made = await createStaging(store, staging);
    const isAlone = made && (await conflictsIn(store, folder)).length === 0;
    if (isAlone && (await files.exists(childOf(staging, CLAIM_FILE)))) return true;
    if (made) await files.remove(staging);
    contested ||= made;
    return false;
  };
  const pauses = RACE_PAUSES_MS.map((most) => most * Math.random());
  if (!(await retryWhile(pauses, tryToClaim, (isClaimed) => !isClaimed))) {
    throw new UsageError(
      contested
        ? `Another run is starting to write ${folder}. Choose another folder.`
        : `The output folder ${folder} cannot be written to. It is read-only, or belongs to another user.`,
    );
  }

  // Another run may have claimed the folder, committed and ended since the first check.
  await checkEarlierOutput(store, folder);
}

/** Runs that replace different parts of a folder share it. One whose claim is yet to come will see ours. */
async function conflictsIn(store: RunStore, folder: string): Promise<Rival[]> {
  const { replace } = store.plan;
  const conflicts: Rival[] = [];
  for (const rival of await rivalsIn(store, folder)) {
    const { claim } = rival;
    if (!replace || (claim && (!claim.replace || (await mayOverlap(replace, claim.replace))))) conflicts.push(rival);
  }
  return conflicts;
}

/** A run that shares the folder may be in mid-commit, with no `_SUCCESS`. Our own commit then makes the check. */
async function checkEarlierOutput(store: RunStore, folder: string): Promise<void> {
  const { files, plan } = store;
  const check = () => earlierOutput(files, folder, plan);
  await check().catch(async (error) => {
    if (!plan.replace || !(error instanceof UsageError)) throw error;
    if ((await rivalsIn(store, folder)).length === 0) await check();
  });
}

/** False if the output folder cannot be written to, or if a rival removed the still empty staging folder. */
async function createStaging({ files, plan, address }: RunStore, staging: string): Promise<boolean> {
  try {
    await (await files.at(staging)).makeFolder(staging);
    await files.write(childOf(staging, HEARTBEAT_FILE), heartbeat(plan.fleet));
    // A power cut must not hide a decided commit from the runs that share the folder.
    const claim: Claim = { ...address, nonce: plan.nonce, replace: plan.replace };
    await files.publish(childOf(staging, CLAIM_FILE), claim, { durable: plan.replace !== undefined });
    return true;
  } catch (error) {
    // A recursive mkdir reports a read-only file system as ENOENT.
    if (["ENOENT", "EROFS", "EACCES", "EPERM"].includes(codeOf(error) ?? "")) return false;
    throw error;
  }
}

/** Removes another run's staging folder if that run is dead, after stopping it or finishing its commit. */
async function evict(store: RunStore, rival: Rival, sinks: Sinks): Promise<void> {
  const { files } = store;
  const { folder, staging, claim, isBeating } = rival;
  if (!claim) return isBeating ? undefined : files.remove(staging);
  const run = await findRival(store, rival);
  if (run === "ended") return files.remove(staging);
  if (isBeating && (run === "unseen" || !["stop", "cancel"].includes((await latestDecision(run)).decision.kind))) {
    const part = claim.replace ? `${claim.replace.join(", ")} in ` : "";
    throw new UsageError(
      `Run ${claim.id} is writing ${part}${folder}. ` +
        `Wait for it, or stop it with "millrace cancel ${argumentsFor(store, rival)}".`,
    );
  }
  if (run === "unseen") return removeUnseen(store, rival);
  const { kind } = await stopRival(store, rival, run, { discard: true });
  return kind === "stop" || kind === "cancel" ? files.remove(staging) : finishRival(store, rival, run, sinks);
}
