import { setTimeout as sleep } from "node:timers/promises";
import { TransientError } from "./errors.js";

const ATTEMPTS = 6;
const FIRST_PAUSE_MS = 50;

/** Repeats `action` while it throws a `TransientError`, for about 4 seconds of pauses. Attempts count from 0. */
export async function withRetries<Result>(action: (attempt: number) => Promise<Result>): Promise<Result> {
  for (let attempt = 0; ; attempt++) {
    try {
      return await action(attempt);
    } catch (error) {
      if (!(error instanceof TransientError) || attempt === ATTEMPTS - 1) throw error;
      await sleep(FIRST_PAUSE_MS * 3 ** attempt * (0.4 + Math.random() / 2));
    }
  }
}
