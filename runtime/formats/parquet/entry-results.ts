import type { Dictionary } from "./values.js";

/** The days of 22 years. */
const SLOTS = 1 << 13;

/** Applies a pure function to the entries of one column's dictionaries, which in most files hold the same days. */
export class EntryResults<Result> {
  private days = new Int32Array(0);
  private results: (Result | undefined)[] = [];

  constructor(private readonly compute: (entry: unknown) => Result) {}

  of(dictionary: Dictionary): Result[] {
    const { days, size } = dictionary;
    const results: Result[] = [];
    if (days && this.days.length === 0)
      [this.days, this.results] = [new Int32Array(SLOTS), new Array(SLOTS).fill(undefined)];
    for (let index = 0; index < size; index++)
      results.push(days ? this.ofDay(days[index], dictionary, index) : this.compute(dictionary.entries.at(index)));
    return results;
  }

  private ofDay(day: number, dictionary: Dictionary, index: number): Result {
    const slot = day & (SLOTS - 1);
    if (this.days[slot] !== day || this.results[slot] === undefined) {
      this.results[slot] = this.compute(dictionary.entries.at(index));
      this.days[slot] = day;
    }
    return this.results[slot] as Result;
  }
}
