// Generated from flow.ts (5bcb78a623be71f5). Do not edit; run `millrace generate`.
import { declareFlow } from "millrace/codec";
import flow from "../flow.js";

// The flow as a job: its inputs with only the fields that are used, and its outputs with their schemas.
export default declareFlow<"input", "output">(flow, "de5ed2da63530dcb", {});
