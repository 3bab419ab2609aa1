// Generated from flow.ts (ae71c42913d4141b). Do not edit; run `millrace generate`.
import { declareFlow } from "millrace/codec";
import flow from "../flow.js";

// The flow as a job: its inputs with only the fields that are used, and its outputs with their schemas.
export default declareFlow<"customer" | "lineitem" | "orders", "output">(flow, "15d468e8ac84d2e5", {
  lineitem: ["l_orderkey", "l_quantity"],
  orders: ["o_orderkey", "o_custkey"],
  customer: ["c_custkey", "c_name"],
});
