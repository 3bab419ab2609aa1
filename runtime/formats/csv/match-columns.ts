import type { Column } from "../../../dsl/columns.js";
import { matchNames } from "../../codec/index.js";
import { unescapeFormula } from "./formulas.js";

/** A column of the schema, and what the file calls it. */
export interface Wanted {
  readonly column: Column;
  readonly heading: string;
}

export interface Match extends ReturnType<typeof matchNames> {
  readonly found: number;
  /** The headings of required columns that the row lacks. */
  readonly missing: readonly string[];
}

export function matchColumns(wanted: readonly Wanted[], names: readonly string[]): Match {
  const headings = wanted.map(({ heading }) => heading);
  const { places, repeated } = matchNames(headings, names, unescapeFormula);
  const missing = headings.filter((_, index) => places[index] < 0 && !wanted[index].column.mayBeEmpty);
  return { places, found: places.filter((place) => place >= 0).length, missing, repeated };
}
