const MAX_STRIDE = 4096;
/** Calls that take less than this together may go on for twice as long before the next report. */
const QUICK_MILLISECONDS = 100;

/** Reports progress between synchronous calls: after each one that is slow, and seldom among quick ones. */
export class Pace {
  /** The calls to make before the next report. */
  left = 1;
  private stride = 1;
  private reportedAt = performance.now();

  constructor(private readonly report: () => void) {}

  made(calls: number): void {
    this.left -= calls;
    if (this.left > 0) return;
    const now = performance.now();
    this.stride = now - this.reportedAt < QUICK_MILLISECONDS ? Math.min(2 * this.stride, MAX_STRIDE) : 1;
    this.left = this.stride;
    this.reportedAt = now;
    this.report();
  }
}
