// Generated from flow.ts (a9858ae6e8bbe6ed). Do not edit; run `millrace generate`.
import { declareFlow } from "millrace/codec";
import flow from "../flow.js";

// The flow as a job: its inputs with only the fields that are used, and its outputs with their schemas.
export default declareFlow<"input", "output" | "links">(flow, "36885e16ff2d0d95", { input: ["id", "text"] });
