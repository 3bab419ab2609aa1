import { defineFlow, to } from "millrace";
import { lineitem, orders } from "../tables.js";

/** The large orders of each priority that had a line arrive late. */
export default defineFlow({
  name: "late",
  inputs: { lineitem, orders },
  build: ({ lineitem, orders }) =>
    orders
      .where({ o_totalprice: { gt: 200_000 } })
      .join(
        lineitem.filter((line) => line.l_commitdate < line.l_receiptdate),
        { on: { o_orderkey: "l_orderkey" }, kind: "semi" },
      )
      .rename({ o_orderpriority: "priority" })
      .groupBy("priority")
      .aggregate((a) => ({ placed: a.count(), earliest: a.min("o_orderdate") }))
      .sortBy({ priority: "asc" })
      .write(to.csv()),
});
