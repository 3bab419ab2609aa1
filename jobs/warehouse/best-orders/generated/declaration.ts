// Generated from flow.ts (6e6400579d28ee55). Do not edit; run `millrace generate`.
import { declareFlow } from "millrace/codec";
import flow from "../flow.js";

// The flow as a job: its inputs with only the fields that are used, and its outputs with their schemas.
export default declareFlow<"orders", "output">(flow, "fe1b150511b1170f", { orders: ["o_orderkey", "o_custkey", "o_totalprice", "o_orderdate"] });
