// Generated from flow.ts (44ca3542b452e133). Do not edit; run `millrace generate`.
import { declareFlow } from "millrace/codec";
import flow from "../flow.js";

// The flow as a job: its inputs with only the fields that are used, and its outputs with their schemas.
export default declareFlow<"lineitem", "output">(flow, "33328491ef3c3c3d", { lineitem: ["l_suppkey", "l_quantity", "l_shipdate", "l_shipmode"] });
