import { sum } from "millrace";
import type { Combiner } from "./generated/types.js";

export const combine: Combiner = (_word, counts) => sum(counts);
