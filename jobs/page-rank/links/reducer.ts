import type { Reducer } from "./generated/types.js";

export const reduce: Reducer = (page, targets, ctx) => {
  const links = new Set<string>();
  for (const target of targets) if (target !== null) links.add(target);
  if (links.size === 0) ctx.count("stranded");
  ctx.emit(page, { rank: 1, links: [...links] });
};
