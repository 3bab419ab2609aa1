import type { Reducer } from "./generated/types.js";
import { merge } from "./merge.js";

export const reduce: Reducer = (station, parts, ctx) => {
  ctx.emit(station, merge(parts));
};
