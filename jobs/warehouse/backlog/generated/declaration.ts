// Generated from flow.ts (a5bd8d78dbd7793a). Do not edit; run `millrace generate`.
import { declareFlow } from "millrace/codec";
import flow from "../flow.js";

// The flow as a job: its inputs with only the fields that are used, and its outputs with their schemas.
export default declareFlow<"customer" | "lineitem" | "orders", "output">(flow, "d25add781624c93c", {
  lineitem: ["l_orderkey", "l_extendedprice", "l_discount", "l_shipdate"],
  orders: ["o_orderkey", "o_custkey", "o_orderdate"],
  customer: ["c_custkey", "c_name", "c_mktsegment"],
});
