import type { Mapper } from "./generated/types.js";

export const map: Mapper = (name, page, ctx) => {
  ctx.emit(name, page);
  for (const target of page.links) ctx.emit(target, page.rank / page.links.length);
};
