import type { Column } from "../../../dsl/columns.js";
import { unescapeFormula } from "./formulas.js";

/** A column of the schema, and what the file calls it. */
export interface Wanted {
  readonly column: Column;
  readonly heading: string;
}

export interface Match {
  /** For each wanted column, its place in the row or -1. */
  readonly places: readonly number[];
  readonly found: number;
  /** The headings of required columns that the row lacks. */
  readonly missing: readonly string[];
  /** A heading that more cells have than the schema has columns for. */
  readonly repeated?: string;
}

/** From strict to loose: `Order ID`, `order_id` and `orderId` are one name, unless a file has several of them. */
const COMPARISONS: readonly ((name: string) => string)[] = [
  (name) => name,
  (name) => unescapeFormula(name).trim(),
  (name) =>
    name
      .normalize("NFKC")
      .toLowerCase()
      .replace(/[\s_."\u200b-]/g, ""),
];

export function matchColumns(wanted: readonly Wanted[], names: readonly string[]): Match {
  const places = wanted.map(() => -1);
  const taken = new Set<number>();
  let repeated: string | undefined;
  for (const simplify of COMPARISONS) {
    if (taken.size === wanted.length) break;
    const free = new Map<string, number[]>();
    for (let place = names.length - 1; place >= 0; place--) {
      if (taken.has(place)) continue;
      const name = simplify(names[place]);
      if (!free.get(name)?.push(place)) free.set(name, [place]);
    }
    const matched: string[] = [];
    wanted.forEach(({ heading }, index) => {
      const place = places[index] < 0 ? free.get(simplify(heading))?.pop() : undefined;
      if (place === undefined) return;
      places[index] = place;
      taken.add(place);
      matched.push(heading);
    });
    repeated ??= matched.find((heading) => free.get(simplify(heading))?.length);
  }
  const missing = wanted.filter(({ column }, index) => places[index] < 0 && !column.mayBeEmpty);
  return { places, found: taken.size, missing: missing.map(({ heading }) => heading), repeated };
}
