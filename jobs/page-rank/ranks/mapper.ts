import type { Mapper } from "./generated/types.js";

export const map: Mapper = (page, { rank }, ctx) => {
  ctx.emit({ rank, page }, null);
};
