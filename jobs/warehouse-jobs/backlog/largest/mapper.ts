import type { Mapper } from "./generated/types.js";

export const map: Mapper = (_offset, order, ctx) => ctx.emit(null, order);
