// Generated from flow.ts (8d71df5a4659e020). Do not edit; run `millrace generate`.
import { wireFlow, type WiredJob } from "millrace/codec";
import { input as parquetInput } from "millrace/formats/parquet";
import { output as csvOutput } from "millrace/formats/csv";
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
      format: csvOutput,
      key: codecs.k3,
      value: codecs.v3,
    },
  },
  source: flow,
  flow: wireFlow(job, [
    { key: codecs.exchange0Key, value: codecs.exchange0Value, isGrouped: false },
    {
      key: codecs.exchange1Key,
      value: codecs.exchange1Value,
      numbers: codecs.exchange1Numbers,
      merge: stages.merge1,
      add: stages.add1,
      isGrouped: false,
    },
    {
      key: codecs.exchange2Key,
      value: codecs.exchange2Value,
      numbers: codecs.exchange2Numbers,
      merge: stages.merge2,
      add: stages.add2,
      isGrouped: false,
    },
    { key: codecs.exchange3Key, value: codecs.exchange3Value, isGrouped: false },
    { key: codecs.exchange4Key, value: codecs.exchange4Value, isGrouped: false },
  ], [stages.stage0, stages.stage1, stages.stage2, stages.stage3, stages.stage4, stages.stage5]),
} satisfies WiredJob;
