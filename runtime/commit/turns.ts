/**
 * Runs that replace different parts of one output commit one at a time, since each rewrites its `_SUCCESS`.
 *
 * They queue by Lamport's bakery algorithm, in their staging folders: a run says that it is choosing, takes a ticket
 * above all that it sees, and waits for every run that is choosing or has a lower one. Nothing is ever withdrawn, so
 * any coordinator of a run may repeat any step. A ticket lapses with the session that took it.
 */
import { childOf, eachLimited } from "../base/index.js";
import { foldersOf, latestDecision, type RunStore } from "../ledger/index.js";
import { findRival, finishRival, type Rival, removeUnseen, rivalsIn, stopRival } from "./rivals.js";
import type { Sinks } from "./settle.js";

const CHOOSING = /^choosing-(\d+)$/;

interface Place {
  readonly rival: Rival;
  /** The index of the decision that started the session. */
  readonly session: number;
  /** Undefined while it is choosing. */
  readonly ticket?: number;
}

/** Whether the session may commit now. If so, it keeps its turn until it ends. Otherwise, ask again. */
export async function takeTurn(store: RunStore, claim: string, session: number, sinks: Sinks): Promise<boolean> {
  const { files, plan } = store;
  // Every run takes its folders in one order, so no two wait for each other.
  for (const folder of plan.replace ? foldersOf(plan) : []) {
    const staging = childOf(folder, claim);
    const path = childOf(staging, `ticket-${session}`);
    let own = await files.read<number>(path);
    if (own === undefined) {
      await files.publish(childOf(staging, `choosing-${session}`), true);
      const taken = (await queueAt(store, folder)).map(({ ticket = 0 }) => ticket);
      own = await files.agreeOn(path, Math.max(0, ...taken) + 1);
    }
    for (const place of await queueAt(store, folder)) {
      const { ticket = 0, rival } = place;
      const isAhead = ticket < own || (ticket === own && rival.staging < staging);
      if (isAhead && !(await hasLeft(store, place, sinks))) return false;
    }
  }
  return true;
}

async function queueAt(store: RunStore, folder: string): Promise<Place[]> {
  const { files } = store;
  const places = await eachLimited(await rivalsIn(store, folder), async (rival): Promise<Place[]> => {
    const names = rival.claim ? await files.names(rival.staging) : [];
    const sessions = names.flatMap((name) => CHOOSING.exec(name)?.[1] ?? []).map(Number);
    if (sessions.length === 0) return [];
    const session = Math.max(...sessions);
    return [{ rival, session, ticket: await files.read<number>(childOf(rival.staging, `ticket-${session}`)) }];
  });
  return places.flat();
}

/** A dead run is made to leave: its commit is finished or, if it had decided none, it is stopped with its work kept. */
async function hasLeft(store: RunStore, { rival, session }: Place, sinks: Sinks): Promise<boolean> {
  const run = await findRival(store, rival);
  if (run === "ended") return true;
  if (run === "unseen") {
    if (!rival.isBeating) await removeUnseen(store, rival);
    return !rival.isBeating;
  }
  const { index, decision } = await latestDecision(run);
  const isCommitting = decision.kind === "load" || decision.kind === "commit";
  if (!isCommitting && index > session) return true;
  if (rival.isBeating) return false;
  if (isCommitting) await finishRival(store, rival, run, sinks);
  else await stopRival(store, rival, run, { discard: false });
  return false;
}
