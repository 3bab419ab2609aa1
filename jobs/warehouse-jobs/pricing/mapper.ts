import type { Mapper } from "./generated/types.js";

export const map: Mapper = (_row, line, ctx) => {
  if (line.l_shipdate > "1998-08-15") return;
  const gross = line.l_extendedprice;
  ctx.emit(
    { flag: line.l_returnflag, status: line.l_linestatus },
    { lines: 1, units: line.l_quantity, gross, given_away: gross * line.l_discount, tax: line.l_tax },
  );
};
