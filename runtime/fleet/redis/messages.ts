/** What travels through Redis: names and states, never records. */

import type { Failure } from "../../base/index.js";
import type { RunEvent } from "../../ledger/index.js";
import type { Channel } from "./link.js";

export type Announcement =
  /** A run was submitted or resumed. */
  | { readonly kind: "enqueued"; readonly run: string }
  /** A run has left the registry. */
  | { readonly kind: "ended"; readonly run: string }
  /** These task jobs are no longer wanted. */
  | { readonly kind: "stop"; readonly jobs: readonly string[] }
  /** A worker has joined, is leaving, or has declined a run. */
  | { readonly kind: "workers" };

/** Heard by every worker. `run` is a run's key. */
export const announcements: Channel<Announcement> = { name: "announcements" };

/** From the workers that run attempts to the run's coordinator. */
export function eventsOf(run: string): Channel<RunEvent> {
  return { name: `events:${run}` };
}

/** To whoever watches a run: look at it now. `failure` is why its coordinator gave up, which storage may not hold. */
export function newsOf(run: string): Channel<{ readonly failure?: Failure }> {
  return { name: `news:${run}` };
}
