import { defineFlow, to } from "millrace";
import { lineitem, orders } from "../tables.js";

/** Every line of the finished orders, with its buyer, as Parquet. */
export default defineFlow({
  name: "export",
  inputs: { lineitem, orders },
  build: ({ lineitem, orders }) =>
    lineitem
      .join(orders.where({ o_orderstatus: "F" }), { on: { l_orderkey: "o_orderkey" } })
      .rename({
        l_orderkey: "id",
        l_linenumber: "line",
        o_custkey: "buyer",
        o_orderdate: "ordered",
        l_shipmode: "mode",
        l_extendedprice: "gross",
        l_comment: "remark",
      })
      .pick("id", "line", "buyer", "ordered", "mode", "gross", "remark")
      .write(to.parquet()),
});
