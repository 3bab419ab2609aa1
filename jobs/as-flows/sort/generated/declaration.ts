// Generated from flow.ts (3c1b02474aaec00f). Do not edit; run `millrace generate`.
import { declareFlow } from "millrace/codec";
import flow from "../flow.js";

// The flow as a job: its inputs with only the fields that are used, and its outputs with their schemas.
export default declareFlow<"input", "output">(flow, "ced64303dc2d275f", {});
