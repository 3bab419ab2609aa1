// Generated from flow.ts (79ffdd8e5729b472). Do not edit; run `millrace generate`.
import { declareFlow } from "millrace/codec";
import flow from "../flow.js";

// The flow as a job: its inputs with only the fields that are used, and its outputs with their schemas.
export default declareFlow<"lineitem" | "orders", "output">(flow, "0d640a3674597341", {
  orders: ["o_orderkey", "o_totalprice", "o_orderdate", "o_orderpriority"],
  lineitem: ["l_orderkey", "l_commitdate", "l_receiptdate"],
});
