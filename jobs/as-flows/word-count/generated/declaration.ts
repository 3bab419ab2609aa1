// Generated from flow.ts (c28d5d637211da55). Do not edit; run `millrace generate`.
import { declareFlow } from "millrace/codec";
import flow from "../flow.js";

// The flow as a job: its inputs with only the fields that are used, and its outputs with their schemas.
export default declareFlow<"input", "output">(flow, "4525fbce7d2b167c", {});
