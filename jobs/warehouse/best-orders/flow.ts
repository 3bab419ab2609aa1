import { defineFlow, to } from "millrace";
import { orders } from "../tables.js";

/** Each customer's three largest orders, as Parquet. */
export default defineFlow({
  name: "best-orders",
  inputs: { orders },
  build: ({ orders }) =>
    orders
      .rename({ o_custkey: "buyer", o_orderkey: "id", o_orderdate: "ordered", o_totalprice: "total" })
      .pick("buyer", "id", "ordered", "total")
      .groupBy("buyer")
      .top(3, { total: "desc", id: "asc" })
      .write(to.parquet()),
});
