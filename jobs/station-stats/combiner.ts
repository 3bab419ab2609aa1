import type { Combiner } from "./generated/types.js";
import { merge } from "./merge.js";

export const combine: Combiner = (_station, parts) => merge(parts);
