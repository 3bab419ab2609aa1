// Generated from flow.ts (3a5bf8cd14f91645). Do not edit; run `millrace generate`.
import { declareFlow } from "millrace/codec";
import flow from "../flow.js";

// The flow as a job: its inputs with only the fields that are used, and its outputs with their schemas.
export default declareFlow<"customers" | "orders", "output">(flow, "85267a9a27c60573", { orders: ["id", "customer", "cents", "note"], customers: ["id", "name", "country"] });
