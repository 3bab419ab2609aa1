import { decimal, defineFlow, to } from "millrace";
import { customer, lineitem, nation, orders } from "../tables.js";

/** The 20 customers who returned the most of one year's orders. */
export default defineFlow({
  name: "returns",
  inputs: { customer, lineitem, nation, orders },
  build: ({ customer, lineitem, nation, orders }) =>
    lineitem
      .where({ l_returnflag: "R" })
      .join(orders.where({ o_orderdate: { gte: "1993-01-01", lt: "1994-01-01" } }), {
        on: { l_orderkey: "o_orderkey" },
      })
      .join(customer, { on: { o_custkey: "c_custkey" } })
      .join(nation, { on: { c_nationkey: "n_nationkey" } })
      .extend("net", decimal(4), (line) => line.l_extendedprice * (1 - line.l_discount))
      .rename({ o_custkey: "id", c_name: "buyer", n_name: "country" })
      .groupBy("id", "buyer", "country")
      .aggregate((a) => ({ lost: a.sum("net") }))
      .top(20, { lost: "desc", id: "asc" })
      .write(to.csv()),
});
