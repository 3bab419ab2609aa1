import { MillraceError } from "./errors.js";

export type Counters = Record<string, number>;

export function addCounters(total: Counters, counters: Readonly<Counters>, sign = 1): Counters {
  for (const [name, count] of Object.entries(counters)) addToCounter(total, name, sign * count);
  return total;
}

/** Throws where the sum would be rounded to a whole number. */
export function addToCounter(total: Counters, name: string, by = 1): void {
  total[name] = checkedCount(name, (Object.hasOwn(total, name) ? total[name] : 0) + by);
}

export function checkedCount(name: string, count: number): number {
  if (Math.abs(count) <= Number.MAX_SAFE_INTEGER) return count;
  throw new MillraceError(
    `The counter "${name}" has passed 2^53, where it would be rounded. Count in larger units, or emit a bigint.`,
  );
}
