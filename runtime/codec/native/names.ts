/** How a field finds its column, in every format whose columns have names. */

export interface NameMatch {
  /** For each wanted name, its place among the names found, or -1. */
  readonly places: readonly number[];
  /** A wanted name that fits more of the names found than there are fields for. */
  readonly repeated?: string;
}

/** `Order ID`, `order_id` and `orderId` all give `orderid`. */
export function simplifyName(name: string): string {
  const letters = name
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[\s_."\u200b-]/g, "");
  return letters || name;
}

/**
 * Pairs names that are equal, then those that differ in letter case, and then those that are alike.
 * `unguard` undoes what a format does to a name when it writes it.
 */
export function matchNames(
  wanted: readonly string[],
  found: readonly string[],
  unguard = (name: string): string => name,
): NameMatch {
  const bare = (name: string): string => unguard(name).trim();
  const comparisons = [(name: string) => name, bare, (name: string) => bare(name).toLowerCase(), simplifyName];
  const places = wanted.map(() => -1);
  const taken = new Set<number>();
  let repeated: string | undefined;
  for (const simplify of comparisons) {
    if (taken.size === wanted.length) break;
    const free = new Map<string, number[]>();
    for (let place = found.length - 1; place >= 0; place--) {
      if (taken.has(place)) continue;
      const name = simplify(found[place]);
      if (!free.get(name)?.push(place)) free.set(name, [place]);
    }
    const matched = wanted.filter((name, index) => {
      const place = places[index] < 0 ? free.get(simplify(name))?.pop() : undefined;
      if (place === undefined) return false;
      places[index] = place;
      taken.add(place);
      return true;
    });
    repeated ??= matched.find((name) => free.get(simplify(name))?.length);
  }
  return { places, repeated };
}
