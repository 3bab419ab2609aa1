// Generated from flow.ts (945536d8a56f17e5). Do not edit; run `millrace generate`.
import { declareFlow } from "millrace/codec";
import flow from "../flow.js";

// The flow as a job: its inputs with only the fields that are used, and its outputs with their schemas.
export default declareFlow<"lineitem", "output">(flow, "aed7aedcbc6e6897", { lineitem: ["l_quantity", "l_extendedprice", "l_discount", "l_shipdate"] });
