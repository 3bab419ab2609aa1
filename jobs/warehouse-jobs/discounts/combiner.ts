import type { Combiner } from "./generated/types.js";

export const combine: Combiner = (_key, parts) =>
  parts.reduce((a, b) => ({ lines: a.lines + b.lines, given_away: a.given_away + b.given_away }));
