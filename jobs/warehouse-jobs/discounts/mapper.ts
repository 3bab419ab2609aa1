import type { Mapper } from "./generated/types.js";

export const map: Mapper = (_row, line, ctx) => {
  if (line.l_shipdate < "1996-01-01" || line.l_shipdate >= "1997-01-01") return;
  if (line.l_discount < 0.08 || line.l_quantity >= 25) return;
  ctx.emit(null, { lines: 1, given_away: line.l_extendedprice * line.l_discount });
};
