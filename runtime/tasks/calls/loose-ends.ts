import { setImmediate, setTimeout } from "node:timers/promises";

const POLL_MILLISECONDS = 5;

/**
 * Watches for work that user code starts and does not await, such as a timer or a request. It may be about to emit,
 * which must fail the task and not go unseen after it.
 *
 * Returns a function that waits for such work. The wait is bounded, since the work may as well be an idle connection.
 */
export async function watchLooseEnds(): Promise<(milliseconds: number) => Promise<void>> {
  const before = await activeResources();
  return async (milliseconds) => {
    const deadline = performance.now() + milliseconds;
    while (hasNew(await activeResources(), before) && performance.now() < deadline) await setTimeout(POLL_MILLISECONDS);
  };
}

async function activeResources(): Promise<string[]> {
  await setImmediate();
  return process.getActiveResourcesInfo();
}

/** Kind by kind, so that a connection that has closed does not hide a timer that has started. */
function hasNew(now: readonly string[], before: readonly string[]): boolean {
  const count = (resources: readonly string[], kind: string): number => resources.filter((one) => one === kind).length;
  return [...new Set(now)].some((kind) => count(now, kind) > count(before, kind));
}
