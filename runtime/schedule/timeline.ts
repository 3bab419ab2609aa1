import type { AttemptReport, FailedAttempt, Manifest, TaskFailure } from "../ledger/index.js";

const KEPT_ATTEMPTS = 400;
const KEPT_FAILURES = 20;

/** The latest attempts to have ended, for a run's report. */
export class Timeline {
  private readonly ended = new Map<string, AttemptReport>();
  private readonly latestFailures = new Map<string, TaskFailure>();

  attempts(): AttemptReport[] {
    return [...this.ended.values()];
  }

  failures(): TaskFailure[] {
    return [...this.latestFailures.values()];
  }

  won(task: string, { attempt, number, worker, startedAt, endedAt, speculative }: Manifest): void {
    this.add(attempt, { task, number, worker, state: "won", startedAt, endedAt, speculative });
  }

  failed(task: string, { attempt, number, worker, startedAt, endedAt, failure }: FailedAttempt): void {
    this.add(attempt, { task, number, worker, state: "failed", startedAt, endedAt });
    keep(this.latestFailures, attempt, { ...failure, task, attempt: number, worker }, KEPT_FAILURES);
  }

  add(id: string, attempt: AttemptReport): void {
    keep(this.ended, id, attempt, KEPT_ATTEMPTS);
  }
}

function keep<Value>(latest: Map<string, Value>, id: string, value: Value, limit: number): void {
  latest.set(id, value);
  if (latest.size > limit) latest.delete(latest.keys().next().value as string);
}
