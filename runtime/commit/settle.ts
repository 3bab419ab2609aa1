/** Replays a run's last decision. Any process may, at any time, and as often as it likes. */
import { childOf, type Failure, MillraceError } from "../base/index.js";
import {
  type Commit,
  claimName,
  type Decision,
  decide,
  type EndedRun,
  endedFolder,
  endedPath,
  ending,
  type Files,
  findEnded,
  foldersOf,
  type LogEntry,
  latestDecision,
  liveReport,
  type RunAddress,
  type RunReport,
  type RunStore,
  runFolder,
  storedLogs,
  WORK_FORMAT,
} from "../ledger/index.js";
import { placeFiles } from "./commit.js";
import { keepParts } from "./kept-parts.js";

const KEPT_LOG_CHARS = 256 * 1024;

/** Calls the `commit` or `abort` of each output that has a target. Resolves to the failure, if there is one. */
export type Sinks = (store: RunStore, commit: Commit | "abort") => Promise<Failure | undefined>;

/** Resolves to the run's report, which is still active only if the last decision is to start. */
export async function settle(opened: RunStore, sinks: Sinks): Promise<RunReport> {
  for (let store = opened; ; ) {
    try {
      const entry = await latestDecision(store);
      // A rival may have decided on a later plan, with more destinations.
      store = await store.latest();
      if (await store.hasEnded()) return await sweepEnded(store);
      const report = await replay(store, entry, sinks);
      if (report) return report;
    } catch (error) {
      // Another replay may have finished, and cleaned up under this one.
      if (await store.hasEnded()) return sweepEnded(store);
      throw error;
    }
  }
}

/** Compare-and-swap on the log: appends the decision that `next` gives, if any, and resolves to the last entry. */
export async function steer(
  store: RunStore,
  next: (entry: LogEntry, report: RunReport) => Decision | undefined | Promise<Decision | undefined>,
): Promise<LogEntry> {
  for (;;) {
    const entry = await latestDecision(store);
    if (await store.hasEnded()) return entry;
    const decision = await next(entry, await liveReport(store, entry));
    if (!decision) return entry;
    if (await decide(store, entry.index, decision)) return { index: entry.index + 1, decision };
  }
}

/** Removes what an ended run, or a late attempt of it, has left. */
export async function sweep(files: Files, address: RunAddress, claims: readonly string[]): Promise<void> {
  await Promise.all([...claims, runFolder(address)].map((path) => files.remove(path)));
}

async function replay(store: RunStore, entry: LogEntry, sinks: Sinks): Promise<RunReport | undefined> {
  const { index, decision } = entry;
  switch (decision.kind) {
    case "start":
      return liveReport(store, entry);
    case "stop":
      if (decision.discard) await releaseClaims(store, index);
      await sinks(store, "abort");
      return decision.report;
    case "cancel":
      await sinks(store, "abort");
      return end(store, index, decision.report);
    case "load": {
      const failure = await sinks(store, decision.commit);
      const { claim, report } = decision;
      const next: Decision = failure
        ? { kind: "stop", claim, discard: false, report: ending(report, "failed", failure) }
        : { ...decision, kind: "commit" };
      await decide(store, index, next);
      return undefined;
    }
    case "commit":
      await placeFiles(store.files, decision.commit);
      return end(store, index, ending(decision.report, "succeeded"));
  }
}

async function end(store: RunStore, index: number, report: RunReport): Promise<RunReport> {
  const { files, address, plan } = store;
  const logs = await storedLogs(store, KEPT_LOG_CHARS);
  const ended: EndedRun = { format: WORK_FORMAT, nonce: plan.nonce, report, logs, claims: claimsUpTo(store, index) };
  await (await files.at(address.workDir)).makeFolder(endedFolder(address.workDir), { private: true });
  await files.publish(endedPath(address), ended);
  return sweepEnded(store);
}

async function sweepEnded(store: RunStore): Promise<RunReport> {
  const ended = await findEnded(store.address, store.files);
  if (ended?.nonce !== store.plan.nonce) throw new MillraceError(`Run ${store.plan.id} has been removed.`);
  await sweep(store.files, store.address, ended.claims);
  await removeEmptyFolders(store);
  return ended.report;
}

/** Removes the staging folders that the decisions before `index` made. */
export async function releaseClaims(store: RunStore, index: number): Promise<void> {
  for (const claim of claimsUpTo(store, index)) {
    await keepParts(store, claim);
    await store.files.remove(claim);
  }
  await removeEmptyFolders(store);
}

function claimsUpTo({ plan }: RunStore, index: number): string[] {
  const names = Array.from({ length: Math.max(1, index) }, (_, made) => claimName(plan.nonce, made));
  return foldersOf(plan).flatMap((folder) => names.map((name) => childOf(folder, name)));
}

async function removeEmptyFolders({ files, plan }: RunStore): Promise<void> {
  for (const folder of plan.newFolders.toSorted().reverse()) await (await files.at(folder)).removeIfEmpty(folder);
}
