// Generated from flow.ts (95dbeccc6896315e). Do not edit; run `millrace generate`.
import { declareFlow } from "millrace/codec";
import flow from "../flow.js";

// The flow as a job: its inputs with only the fields that are used, and its outputs with their schemas.
export default declareFlow<"input", "output" | "links">(flow, "5532cb47e7b76e80", { input: ["id", "text"] });
