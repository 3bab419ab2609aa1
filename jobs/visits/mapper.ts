import type { Mapper } from "./generated/types.js";

export const map: Mapper = (_offset, event, ctx) => {
  ctx.emit(event, event.ts);
};
