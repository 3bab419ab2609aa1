import { DAY } from "../../order.js";
import type { LineitemMapper } from "../generated/types.js";

export const map: LineitemMapper = (_row, line, ctx) => {
  if (line.l_shipdate > DAY) ctx.emit(line.l_orderkey, line.l_extendedprice * (1 - line.l_discount));
};
