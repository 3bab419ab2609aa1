// Generated from flow.ts (cdaa890e386d92f6). Do not edit; run `millrace generate`.
import { declareFlow } from "millrace/codec";
import flow from "../flow.js";

// The flow as a job: its inputs with only the fields that are used, and its outputs with their schemas.
export default declareFlow<"input", "output">(flow, "67951084de545679", { input: ["user", "ts"] });
