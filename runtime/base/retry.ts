import { TransientError } from "./errors.js";

const TRANSIENT_PAUSES_MS = [50, 150, 450, 1350, 4050];

/** Calls `action`, and again after each pause while `isUnfinished` holds of its result. Attempts count from 0. */
export async function retryWhile<Result>(
  pausesMs: readonly number[],
  action: (attempt: number) => Promise<Result>,
  isUnfinished: (result: Result) => boolean | Promise<boolean>,
): Promise<Result> {
  for (let attempt = 0; ; attempt++) {
    const result = await action(attempt);
    if (attempt === pausesMs.length || !(await isUnfinished(result))) return result;
    if (pausesMs[attempt] > 0) await new Promise((done) => setTimeout(done, pausesMs[attempt]));
  }
}

/** Repeats `action` while it throws a `TransientError`, for about 4 seconds of pauses with jitter. */
export async function withRetries<Result>(action: (attempt: number) => Promise<Result>): Promise<Result> {
  const pauses = TRANSIENT_PAUSES_MS.map((pause) => pause * (0.4 + Math.random() / 2));
  const settle = (attempt: number) => Promise.allSettled([(async () => action(attempt))()]);
  const [end] = await retryWhile(pauses, settle, ([end]) => "reason" in end && end.reason instanceof TransientError);
  return "reason" in end ? Promise.reject(end.reason) : end.value;
}
