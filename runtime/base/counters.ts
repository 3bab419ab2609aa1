export type Counters = Record<string, number>;

export function addCounters(total: Counters, counters: Readonly<Counters>, sign = 1): Counters {
  for (const [name, count] of Object.entries(counters)) addToCounter(total, name, sign * count);
  return total;
}

export function addToCounter(total: Counters, name: string, by = 1): void {
  total[name] = (Object.hasOwn(total, name) ? total[name] : 0) + by;
}

/** What to tell the user if a counter is too large to be exact. */
export function describeOverflow(counters: Readonly<Counters>): string | undefined {
  const name = Object.keys(counters).find((counter) => Math.abs(counters[counter]) > Number.MAX_SAFE_INTEGER);
  return (
    name && `The counter "${name}" has passed 2^53, where it would be rounded. Count in larger units, or emit a bigint.`
  );
}
