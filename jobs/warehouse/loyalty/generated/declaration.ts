// Generated from flow.ts (268fb42760f2e7f5). Do not edit; run `millrace generate`.
import { declareFlow } from "millrace/codec";
import flow from "../flow.js";

// The flow as a job: its inputs with only the fields that are used, and its outputs with their schemas.
export default declareFlow<"customer" | "orders", "output">(flow, "acffe1a8e95d4c95", { customer: ["c_custkey"], orders: ["o_orderkey", "o_custkey", "o_comment"] });
