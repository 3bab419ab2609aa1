// Generated from flow.ts (c4d474e6e31c0058). Do not edit; run `millrace generate`.
import { declareFlow } from "millrace/codec";
import flow from "../flow.js";

// The flow as a job: its inputs with only the fields that are used, and its outputs with their schemas.
export default declareFlow<"customer" | "lineitem" | "orders", "output">(flow, "ce8d8b9de904984f", {
  lineitem: ["l_orderkey", "l_quantity"],
  orders: ["o_orderkey", "o_custkey"],
  customer: ["c_custkey", "c_name"],
});
