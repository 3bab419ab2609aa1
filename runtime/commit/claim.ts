import { CLAIM_PREFIX, childOf, codeOf, retryWhile, UsageError } from "../base/index.js";
import {
  type Decision,
  findEnded,
  findRun,
  foldersOf,
  type Heartbeat,
  heartbeat,
  isBeating,
  latestDecision,
  type RunAddress,
  type RunStore,
  stopped,
} from "../ledger/index.js";
import { type Sinks, settle, steer } from "./settle.js";
import { earlierOutput } from "./success-file.js";

const CLAIM_FILE = "claim.json";
const HEARTBEAT_FILE = "alive.json";
/** Two runs that claim a folder at once both withdraw, and try again after a random part of each of these. */
const RACE_PAUSES_MS = [20, 40, 60, 80, 100];

interface Claim extends RunAddress {
  readonly nonce: string;
}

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
  const { files, plan } = store;
  const staging = childOf(folder, claim);
  const rivals = async (): Promise<string[]> =>
    (await files.names(folder)).filter((name) => name.startsWith(CLAIM_PREFIX) && !name.includes(plan.nonce));
  let contested = false;
  const tryToClaim = async (): Promise<boolean> => {
    for (const name of await rivals()) await evict(store, folder, childOf(folder, name), sinks);
    await earlierOutput(files, folder, plan);
    const made = await createStaging(store, staging);
    if (made && (await rivals()).length === 0 && (await files.exists(childOf(staging, CLAIM_FILE)))) return true;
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
  await earlierOutput(files, folder, plan);
}

/** False if the output folder cannot be written to, or if a rival removed the still empty staging folder. */
async function createStaging({ files, plan, address }: RunStore, staging: string): Promise<boolean> {
  try {
    await (await files.at(staging)).makeFolder(staging);
    await files.write(childOf(staging, HEARTBEAT_FILE), heartbeat(plan.fleet));
    await files.publish(childOf(staging, CLAIM_FILE), { ...address, nonce: plan.nonce } satisfies Claim);
    return true;
  } catch (error) {
    // A recursive mkdir reports a read-only file system as ENOENT.
    if (["ENOENT", "EROFS", "EACCES", "EPERM"].includes(codeOf(error) ?? "")) return false;
    throw error;
  }
}

/** Removes another run's staging folder if that run is dead, after stopping it or finishing its commit. */
async function evict(store: RunStore, folder: string, staging: string, sinks: Sinks): Promise<void> {
  const { files } = store;
  const claim = await files.read<Claim>(childOf(staging, CLAIM_FILE));
  const beating = isBeating(await files.readChanging<Heartbeat>(childOf(staging, HEARTBEAT_FILE)));
  if (!claim) return beating ? undefined : files.remove(staging);
  const flags = claim.workDir === store.address.workDir ? "" : ` --work-dir ${claim.workDir}`;
  const inUse = new UsageError(
    `Run ${claim.id} is writing ${folder}. Wait for it, or stop it with "millrace cancel ${claim.id}${flags}".`,
  );
  if ((await findEnded(claim, files))?.nonce === claim.nonce) return files.remove(staging);
  const rival = await findRun(claim, files);
  if (rival?.plan.nonce !== claim.nonce) {
    if (beating) throw inUse;
    return files.remove(staging);
  }
  if (beating && !["stop", "cancel"].includes((await latestDecision(rival)).decision.kind)) throw inUse;

  const message = `Run ${store.plan.id} took over the output folder ${folder}.`;
  const { decision } = await steer(rival, ({ decision: last }, report): Decision | undefined => {
    if (last.kind !== "start" && (last.kind !== "stop" || last.discard)) return undefined;
    const failed = last.kind === "stop" ? last.report : stopped(report, { kind: "interrupted", message });
    return { kind: "stop", claim: last.claim, discard: true, report: failed };
  });
  if (decision.kind === "stop" || decision.kind === "cancel") return files.remove(staging);
  // Finishing a load runs that run's code, which we trust only from our own work directory.
  if (decision.kind === "load" && flags) {
    throw new UsageError(`Run ${claim.id} stopped while committing. Finish it: millrace resume ${claim.id}${flags}`);
  }
  await settle(rival, sinks);
}
