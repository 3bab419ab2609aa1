import { combine } from "./combiner.js";
import type { Reducer } from "./generated/types.js";

export const reduce: Reducer = (key, parts, ctx) => ctx.emit(null, combine(key, [...parts]));
