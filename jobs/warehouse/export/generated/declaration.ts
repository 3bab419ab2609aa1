// Generated from flow.ts (e4826e301b79d4e2). Do not edit; run `millrace generate`.
import { declareFlow } from "millrace/codec";
import flow from "../flow.js";

// The flow as a job: its inputs with only the fields that are used, and its outputs with their schemas.
export default declareFlow<"lineitem" | "orders", "output">(flow, "7c8021ed0cf7bb40", {
  lineitem: ["l_orderkey", "l_linenumber", "l_extendedprice", "l_shipmode", "l_comment"],
  orders: ["o_orderkey", "o_custkey", "o_orderstatus", "o_orderdate"],
});
