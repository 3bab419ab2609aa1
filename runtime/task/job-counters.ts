import { type Counters, describeOverflow, MillraceError, showValue } from "../base/index.js";
import type { Fuse } from "../shuffle/index.js";
import { ANY_PAIRS, type PairRules, type Target } from "./calls/target.js";

/** The counters that a job declares. Counting is an effect like emitting: the pair is a name and an amount. */
export class JobCounters implements Target {
  readonly pairs: PairRules = { ...ANY_PAIRS, check: (name, by) => this.counterFor(name, by) };
  private readonly totals: Map<unknown, { total: number }>;

  constructor(
    names: readonly string[],
    private readonly fuse: Fuse,
  ) {
    this.totals = new Map(names.map((name) => [name, { total: 0 }]));
  }

  emit(name: unknown, by: unknown): void {
    const counter = this.counterFor(name, by);
    counter.total += by as number;
    if (Math.abs(counter.total) > Number.MAX_SAFE_INTEGER) this.refuse(name as string, counter.total);
  }

  toCounters(): Counters {
    return Object.fromEntries([...this.totals].map(([name, { total }]) => [name, total]));
  }

  private counterFor(name: unknown, by: unknown): { total: number } {
    const counter = this.totals.get(name);
    if (!counter) throw new TypeError(`The counter ${showValue(name)} is not in the job's counters.`);
    if (!Number.isFinite(by)) throw new TypeError(`The counter ${showValue(name)} cannot grow by ${showValue(by)}.`);
    return counter;
  }

  /** It is no fault of one record, and so cannot be set aside. */
  private refuse(name: string, total: number): void {
    this.fuse.blow(new MillraceError(describeOverflow({ [name]: total })));
  }
}
