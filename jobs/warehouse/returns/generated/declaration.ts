// Generated from flow.ts (cf11d5441cac37d6). Do not edit; run `millrace generate`.
import { declareFlow } from "millrace/codec";
import flow from "../flow.js";

// The flow as a job: its inputs with only the fields that are used, and its outputs with their schemas.
export default declareFlow<"customer" | "lineitem" | "nation" | "orders", "output">(flow, "75d6d0e3f7e0b2e9", {
  lineitem: ["l_orderkey", "l_extendedprice", "l_discount", "l_returnflag"],
  orders: ["o_orderkey", "o_custkey", "o_orderdate"],
  customer: ["c_custkey", "c_name", "c_nationkey"],
  nation: ["n_nationkey", "n_name"],
});
