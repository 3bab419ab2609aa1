import { combine } from "./combiner.js";
import type { Reducer } from "./generated/types.js";

export const reduce: Reducer = (group, parts, ctx) => {
  const { tax, ...totals } = combine(group, [...parts]);
  ctx.emit(group, { ...totals, mean_tax: tax / totals.lines });
};
