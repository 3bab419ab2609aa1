import { words } from "millrace";
import type { Mapper } from "./generated/types.js";

export const map: Mapper = (_offset, line, ctx) => {
  for (const word of words(line)) ctx.emit(word, 1);
};
