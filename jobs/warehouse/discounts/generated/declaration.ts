// Generated from flow.ts (952531946e4ce516). Do not edit; run `millrace generate`.
import { declareFlow } from "millrace/codec";
import flow from "../flow.js";

// The flow as a job: its inputs with only the fields that are used, and its outputs with their schemas.
export default declareFlow<"lineitem", "output">(flow, "1ab38383e15edc5e", { lineitem: ["l_quantity", "l_extendedprice", "l_discount", "l_shipdate"] });
