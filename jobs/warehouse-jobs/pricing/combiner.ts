import type { Combiner } from "./generated/types.js";

export const combine: Combiner = (_group, parts) =>
  parts.reduce((a, b) => ({
    lines: a.lines + b.lines,
    units: a.units + b.units,
    gross: a.gross + b.gross,
    given_away: a.given_away + b.given_away,
    tax: a.tax + b.tax,
  }));
