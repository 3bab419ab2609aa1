import type { Reducer } from "./generated/types.js";

export const reduce: Reducer = (name, values, ctx) => {
  const { damping, tolerance, shared } = ctx.params;
  let before = { rank: 0, links: [] as string[] };
  let received = shared;
  for (const value of values) {
    if (typeof value === "number") received += value;
    else before = value;
  }
  const rank = 1 - damping + damping * received;
  if (Math.abs(rank - before.rank) > tolerance) ctx.count("moved");
  if (before.links.length === 0) ctx.count("stranded", rank);
  ctx.emit(name, { rank, links: before.links });
};
