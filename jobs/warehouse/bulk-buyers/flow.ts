import { defineFlow, to } from "millrace";
import { customer, lineitem, orders } from "../tables.js";

/** The 100 orders with the most units, and who placed them. */
export default defineFlow({
  name: "bulk-buyers",
  inputs: { customer, lineitem, orders },
  build: ({ customer, lineitem, orders }) =>
    lineitem
      .groupBy("l_orderkey")
      .aggregate((a) => ({ units: a.sum("l_quantity") }))
      .where({ units: { gt: 290 } })
      .join(orders, { on: { l_orderkey: "o_orderkey" } })
      .join(customer, { on: { o_custkey: "c_custkey" } })
      .rename({ c_name: "buyer", l_orderkey: "id" })
      .pick("buyer", "id", "units")
      .top(100, { units: "desc", id: "asc" })
      .write(to.csv()),
});
