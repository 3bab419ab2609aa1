import { defineFlow, to } from "millrace";
import { customer, orders } from "../tables.js";

/** How many customers have placed each number of orders. */
export default defineFlow({
  name: "loyalty",
  inputs: { customer, orders },
  build: ({ customer, orders }) =>
    customer
      .join(
        orders.filter((order) => !order.o_comment.includes("pending")),
        { on: { c_custkey: "o_custkey" }, kind: "left" },
      )
      .groupBy("c_custkey")
      .aggregate((a) => ({ placed: a.count("o_orderkey") }))
      .groupBy("placed")
      .aggregate((a) => ({ buyers: a.count() }))
      .sortBy({ placed: "asc" })
      .write(to.csv()),
});
