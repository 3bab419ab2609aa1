// Generated from flow.ts (9d0f8f597a39bf02). Do not edit; run `millrace generate`.
import { wireFlow, type WiredJob } from "millrace/codec";
import { input as parquetInput, output as parquetOutput } from "millrace/formats/parquet";
import job from "./declaration.js";
import flow from "../flow.js";
import * as stages from "./stages.js";
import * as codecs from "./codecs.js";

export default {
  declaration: job,
  inputs: {
    lineitem: {
      format: parquetInput,
      key: codecs.inputsLineitemKey,
      value: codecs.inputsLineitemValue,
    },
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
    { key: codecs.exchange0Key, value: codecs.exchange0Value, isGrouped: false },
    { key: codecs.exchange1Key, value: codecs.exchange1Value, isGrouped: false },
  ], [stages.stage0, stages.stage1, stages.stage2, stages.stage3]),
} satisfies WiredJob;
