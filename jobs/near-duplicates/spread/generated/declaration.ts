// Generated from flow.ts (c47b3390d746b8f0). Do not edit; run `millrace generate`.
import { declareFlow } from "millrace/codec";
import flow from "../flow.js";

// The flow as a job: its inputs with only the fields that are used, and its outputs with their schemas.
export default declareFlow<"groups" | "links", "output" | "moved">(flow, "d84f4a4938fb110b", { links: ["id", "other"], groups: ["id", "group"] });
