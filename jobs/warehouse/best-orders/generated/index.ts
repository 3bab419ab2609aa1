// Generated from flow.ts (a3744247e03e281f). Do not edit; run `millrace generate`.
import { wireFlow, type WiredJob } from "millrace/codec";
import { input as parquetInput, output as parquetOutput } from "millrace/formats/parquet";
import job from "./declaration.js";
import flow from "../flow.js";
import * as stages from "./stages.js";
import * as codecs from "./codecs.js";

export default {
  declaration: job,
  inputs: {
    orders: {
      format: parquetInput,
      key: codecs.inputsOrdersKey,
      value: codecs.inputsOrdersValue,
    },
  },
  outputs: {
    output: {
      format: parquetOutput,
      key: codecs.k3,
      value: codecs.v3,
    },
  },
  source: flow,
  flow: wireFlow(job, [
    { key: codecs.exchange0Key, value: codecs.exchange0Value, isGrouped: true },
  ], [stages.stage0, stages.stage1]),
} satisfies WiredJob;
