// Generated from flow.ts (23dd84569e72dfec). Do not edit; run `millrace generate`.
import { declareFlow } from "millrace/codec";
import flow from "../flow.js";

// The flow as a job: its inputs with only the fields that are used, and its outputs with their schemas.
export default declareFlow<"lineitem" | "orders", "output">(flow, "ffa7c36e7d1a5755", {
  lineitem: ["l_orderkey", "l_linenumber", "l_extendedprice", "l_shipmode", "l_comment"],
  orders: ["o_orderkey", "o_custkey", "o_orderstatus", "o_orderdate"],
});
