import { sum } from "millrace";
import type { Reducer } from "./generated/types.js";

export const reduce: Reducer = (word, counts, ctx) => {
  ctx.emit(word, sum(counts));
};
