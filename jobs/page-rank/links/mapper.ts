import type { Mapper } from "./generated/types.js";

export const map: Mapper = (page, target, ctx) => {
  ctx.emit(page, target);
  ctx.emit(target, null);
};
