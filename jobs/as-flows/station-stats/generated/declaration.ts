// Generated from flow.ts (6ef028ba168e0b7b). Do not edit; run `millrace generate`.
import { declareFlow } from "millrace/codec";
import flow from "../flow.js";

// The flow as a job: its inputs with only the fields that are used, and its outputs with their schemas.
export default declareFlow<"input", "output">(flow, "67a80227a8cd876b", { input: ["station", "celsius"] });
