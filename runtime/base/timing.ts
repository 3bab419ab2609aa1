export interface Repeater {
  /** Runs the action now, or once more as soon as it is free. */
  soon(): void;
  /** Resolves when an action that is under way has ended. */
  stop(): Promise<void>;
}

/** Runs `action` after every pause of `interval` milliseconds, never two at once. */
export function repeat(interval: number, action: () => Promise<void>, onError: (error: unknown) => void): Repeater {
  let running: Promise<void> | undefined;
  let wanted = false;
  let stopped = false;
  const timer = setTimeout(soon, interval);

  function soon(): void {
    wanted = running !== undefined;
    if (running || stopped) return;
    running = action()
      .catch((error) => stopped || onError(error))
      .then(() => {
        running = undefined;
        if (wanted) soon();
        else if (!stopped) timer.refresh();
      });
  }

  return {
    soon,
    async stop() {
      stopped = true;
      clearTimeout(timer);
      await running;
    },
  };
}

/** What the promise gives, or undefined if it has not settled in time. Commands to a silent Redis never do. */
export async function within<Result>(milliseconds: number, promise: Promise<Result>): Promise<Result | undefined> {
  let timer: NodeJS.Timeout | undefined;
  const late = new Promise<undefined>((resolve) => {
    timer = setTimeout(() => resolve(undefined), milliseconds);
  });
  return Promise.race([promise, late]).finally(() => clearTimeout(timer));
}

/** Wakes one waiter. A signal that comes while nobody waits ends the next wait at once. */
export class Alarm {
  private rung = false;
  private wake?: () => void;

  readonly ring = (): void => {
    this.rung = true;
    this.wake?.();
  };

  async wait(milliseconds?: number): Promise<void> {
    const ringing = new Promise<void>((resolve) => (this.wake = resolve));
    if (!this.rung) await (milliseconds === undefined ? ringing : within(milliseconds, ringing));
    this.rung = false;
  }
}
