import { decimal, defineFlow, to } from "millrace";
import { customer, lineitem, orders } from "../tables.js";

/** The 20 largest machinery orders that had yet to ship on a given day. */
export default defineFlow({
  name: "backlog",
  inputs: { customer, lineitem, orders },
  build: ({ customer, lineitem, orders }) =>
    lineitem
      .where({ l_shipdate: { gt: "1996-06-01" } })
      .join(
        orders
          .where({ o_orderdate: { lt: "1996-06-01" } })
          .join(customer.where({ c_mktsegment: "MACHINERY" }), { on: { o_custkey: "c_custkey" } }),
        { on: { l_orderkey: "o_orderkey" } },
      )
      .extend("net", decimal(4), (line) => line.l_extendedprice * (1 - line.l_discount))
      .rename({ l_orderkey: "id", c_name: "buyer" })
      .groupBy("id", "buyer")
      .aggregate((a) => ({ unshipped: a.sum("net") }))
      .top(20, { unshipped: "desc", id: "asc" })
      .write(to.csv()),
});
