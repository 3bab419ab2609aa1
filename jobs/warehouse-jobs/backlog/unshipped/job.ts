import { decimal, defineJob, from, to } from "millrace";
import * as z from "zod";
import { customer, lineitem, orders } from "../../../warehouse/tables.js";
import { Order } from "../order.js";

/** Joins orders to customers in the map, and to their lines in the reduce. An order's buyer comes before its lines. */
export default defineJob({
  name: "unshipped",
  inputs: {
    orders: from.parquet({ value: orders.value.pick({ o_orderkey: true, o_custkey: true, o_orderdate: true }) }),
    lineitem: from.parquet({
      value: lineitem.value.pick({ l_orderkey: true, l_extendedprice: true, l_discount: true, l_shipdate: true }),
    }),
  },
  side: { customer },
  shuffle: { key: z.int(), value: z.union([z.string(), decimal(4)]) },
  output: to.jsonl({ value: Order }),
});
