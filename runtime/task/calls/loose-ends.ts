/**
 * A loose end is work that a call began and did not await, such as a timer or a request. It may be about to emit,
 * which must fail the task and not go unseen after it.
 */
import { setImmediate, setTimeout } from "node:timers/promises";
import { MillraceError } from "../../base/index.js";
import { hasPendingWork } from "./pending-work.js";

const POLL_MS = 5;
/** A longer gap between two polls is a pause, as at a breakpoint, which times nothing out. */
const MAX_POLL_MS = 100;
/** Collections get rarer as the wait goes on. */
const COLLECTION_BACKOFF = 2;

export interface LooseEnds {
  /** When the calls began, by `performance.now()`. */
  readonly since: number;
  /** An object that only the calls' contexts refer to. Once it is garbage, nothing can emit. */
  readonly contexts: WeakRef<object>;
  readonly timeoutMs: number;
  /** Called as the wait goes on. It throws once something has emitted. */
  check(): void;
}

/** Waits until no work is pending, or none that could reach a `ctx`. */
export async function awaitLooseEnds({ since, contexts, timeoutMs, check }: LooseEnds): Promise<void> {
  const startedAt = performance.now();
  const deadline = startedAt + timeoutMs;
  let collectAt = startedAt;
  let polledAt = startedAt;
  let waitedMs = 0;
  // Asynchronous work is often chained through `setImmediate`.
  for (let quietTurns = 0; quietTurns < 2; ) {
    await setImmediate();
    check();
    if (!hasPendingWork(since, deadline)) {
      quietTurns++;
      continue;
    }
    quietTurns = 0;
    if (performance.now() >= collectAt) {
      collectGarbage();
      if (!contexts.deref()) return;
      collectAt = performance.now() + COLLECTION_BACKOFF * (performance.now() - startedAt);
    }
    waitedMs += Math.min(performance.now() - polledAt, MAX_POLL_MS);
    polledAt = performance.now();
    if (waitedMs > timeoutMs) {
      throw new MillraceError(
        `A call left work running that could still use ctx, and it had not ended after ${timeoutMs / 1000} s. ` +
          "Await it, or end it in cleanup. Start what must outlive a call in setup.",
      );
    }
    await setTimeout(POLL_MS);
  }
}

let collect: (() => void) | undefined;

export function collectGarbage(): void {
  if (!collect) {
    const { setFlagsFromString } = process.getBuiltinModule("node:v8");
    setFlagsFromString("--expose-gc");
    collect = process.getBuiltinModule("node:vm").runInNewContext("gc") as () => void;
    // The code cache is valid only under the flags that a process starts with.
    setFlagsFromString("--no-expose-gc");
  }
  collect();
}
