// Generated from flow.ts (d0ae9ca08c7ec010). Do not edit; run `millrace generate`.
import { declareFlow } from "millrace/codec";
import flow from "../flow.js";

// The flow as a job: its inputs with only the fields that are used, and its outputs with their schemas.
export default declareFlow<"lineitem" | "part", "output">(flow, "94e0b9eaaab65f00", {
  lineitem: ["l_partkey", "l_quantity", "l_extendedprice"],
  part: ["p_partkey", "p_brand", "p_container"],
});
