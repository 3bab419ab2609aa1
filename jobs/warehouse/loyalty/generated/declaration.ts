// Generated from flow.ts (e9370ad13356d45b). Do not edit; run `millrace generate`.
import { declareFlow } from "millrace/codec";
import flow from "../flow.js";

// The flow as a job: its inputs with only the fields that are used, and its outputs with their schemas.
export default declareFlow<"customer" | "orders", "output">(flow, "3d39666102f05d77", { customer: ["c_custkey"], orders: ["o_orderkey", "o_custkey", "o_comment"] });
