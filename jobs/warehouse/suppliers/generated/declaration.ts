// Generated from flow.ts (b933fc056cd05586). Do not edit; run `millrace generate`.
import { declareFlow } from "millrace/codec";
import flow from "../flow.js";

// The flow as a job: its inputs with only the fields that are used, and its outputs with their schemas.
export default declareFlow<"lineitem" | "nation" | "part" | "region" | "supplier", "output">(flow, "46522e3ab31c6ed4", {
  lineitem: ["l_partkey", "l_suppkey", "l_extendedprice", "l_shipdate"],
  part: ["p_partkey", "p_type"],
  supplier: ["s_suppkey", "s_nationkey"],
  nation: ["n_nationkey", "n_name", "n_regionkey"],
  region: ["r_regionkey", "r_name"],
});
