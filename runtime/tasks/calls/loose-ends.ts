import { setImmediate, setTimeout } from "node:timers/promises";

const POLL_MILLISECONDS = 5;

/**
 * Work that user code started and did not await, such as a timer or a request. It may be about to emit, which must
 * fail the task and not go unseen after it. The wait is bounded, since it may as well be an idle connection.
 */
export class LooseEnds {
  private readonly before = process.getActiveResourcesInfo().length;

  async wait(milliseconds: number): Promise<void> {
    const deadline = performance.now() + milliseconds;
    await setImmediate();
    while (this.pending() > 0 && performance.now() < deadline) await setTimeout(POLL_MILLISECONDS);
  }

  /** The timer that woke this call is still listed. */
  private pending(): number {
    return process.getActiveResourcesInfo().length - this.before - 1;
  }
}
