import { decimal, defineFlow, to } from "millrace";
import { lineitem } from "../tables.js";

/** Totals for each flag and status. */
export default defineFlow({
  name: "pricing",
  inputs: { lineitem },
  build: ({ lineitem }) =>
    lineitem
      .where({ l_shipdate: { lte: "1998-08-15" } })
      .extend("saving", decimal(4), (line) => line.l_extendedprice * line.l_discount)
      .rename({ l_returnflag: "flag", l_linestatus: "status" })
      .groupBy("flag", "status")
      .aggregate((a) => ({
        lines: a.count(),
        units: a.sum("l_quantity"),
        gross: a.sum("l_extendedprice"),
        // From about 100 million rows, it has more than 15 digits.
        given_away: a.sum("saving", { as: "string" }),
        mean_tax: a.mean("l_tax"),
      }))
      .sortBy({ flag: "asc", status: "asc" })
      .write(to.csv()),
});
