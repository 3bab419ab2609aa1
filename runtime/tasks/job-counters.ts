import { showValue } from "../show-value.js";
import type { Target } from "./calls/target.js";
import type { Counters } from "./task.js";

/** The counters that a job declares. Counting is an effect like emitting: the pair is a name and an amount. */
export class JobCounters implements Target {
  private readonly totals: Map<unknown, { total: number }>;

  constructor(names: readonly string[]) {
    this.totals = new Map(names.map((name) => [name, { total: 0 }]));
  }

  emit(name: unknown, by: unknown): void {
    this.check(name, by).total += by as number;
  }

  check(name: unknown, by: unknown): { total: number } {
    const counter = this.totals.get(name);
    if (!counter) throw new TypeError(`The counter ${showValue(name)} is not in the job's counters.`);
    if (!Number.isFinite(by)) throw new TypeError(`The counter ${showValue(name)} cannot grow by ${showValue(by)}.`);
    return counter;
  }

  toCounters(): Counters {
    return Object.fromEntries([...this.totals].map(([name, { total }]) => [name, total]));
  }
}
