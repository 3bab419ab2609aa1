/**
 * A run's decision log: numbered files, each created only if absent, so that of two rivals exactly one gets its way.
 * The last entry is the run's state. Anyone may replay it, any number of times.
 */
import { CLAIM_PREFIX, MillraceError } from "../base/index.js";
import type { Commit } from "./commit-steps.js";
import type { RunReport } from "./report.js";
import type { RunStore } from "./run-store.js";

export type Decision = { readonly claim: string } & (
  | { readonly kind: "start"; readonly fleet: boolean }
  /** The run can be resumed. With `discard`, its staging folders are removed meanwhile. */
  | { readonly kind: "stop"; readonly discard: boolean; readonly report: RunReport }
  | { readonly kind: "cancel"; readonly report: RunReport }
  /** Load the targets, then decide `commit`; or `stop`, if a target refuses. */
  | { readonly kind: "load"; readonly commit: Commit; readonly report: RunReport }
  | { readonly kind: "commit"; readonly commit: Commit; readonly report: RunReport }
);

export interface LogEntry {
  readonly index: number;
  readonly decision: Decision;
}

/** The name of the staging folders that the decision at `index` made. */
export function claimName(nonce: string, index: number): string {
  return `${CLAIM_PREFIX}${nonce}-${index}`;
}

/** Entry 0 has no file: it is the `start` that storing the plan implies. */
export async function latestDecision(store: RunStore): Promise<LogEntry> {
  const names = await store.files.names(store.path("decisions"));
  const index = Math.max(0, ...names.map((name) => Number(/^(\d+)\.json$/.exec(name)?.[1] ?? 0)));
  if (index === 0)
    return { index, decision: { kind: "start", fleet: store.plan.fleet, claim: claimName(store.plan.nonce, 0) } };
  const decision = await store.files.read<Decision>(pathOf(store, index));
  if (!decision) throw new MillraceError(`${pathOf(store, index)} is missing or damaged.`);
  return { index, decision };
}

/** Whether something has been decided since the entry at `index`. */
export async function isOvertaken(store: RunStore, index: number): Promise<boolean> {
  return (await store.files.exists(pathOf(store, index + 1))) || store.hasEnded();
}

/** Appends after the entry at `index`. False if another decision got there first, or the run has ended. */
export async function decide(store: RunStore, index: number, decision: Decision): Promise<boolean> {
  const hasWon = await store.files
    .publish(pathOf(store, index + 1), decision, { durable: true })
    .catch(async (error) => ((await store.hasEnded()) ? false : Promise.reject(error)));
  return hasWon && !(await store.hasEnded());
}

function pathOf(store: RunStore, index: number): string {
  return store.path("decisions", `${index}.json`);
}
