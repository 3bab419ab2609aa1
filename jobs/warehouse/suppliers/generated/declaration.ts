// Generated from flow.ts (83f1b373ae58cf6f). Do not edit; run `millrace generate`.
import { declareFlow } from "millrace/codec";
import flow from "../flow.js";

// The flow as a job: its inputs with only the fields that are used, and its outputs with their schemas.
export default declareFlow<"lineitem" | "nation" | "part" | "region" | "supplier", "output">(flow, "9179108ab9a107c1", {
  lineitem: ["l_partkey", "l_suppkey", "l_extendedprice", "l_shipdate"],
  part: ["p_partkey", "p_type"],
  supplier: ["s_suppkey", "s_nationkey"],
  nation: ["n_nationkey", "n_name", "n_regionkey"],
  region: ["r_regionkey", "r_name"],
});
