// Generated from flow.ts (6726856e62447f1b). Do not edit; run `millrace generate`.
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
    customer: {
      format: parquetInput,
      key: codecs.inputsCustomerKey,
      value: codecs.inputsCustomerValue,
    },
    lineitem: {
      format: parquetInput,
      key: codecs.inputsLineitemKey,
      value: codecs.inputsLineitemValue,
    },
    nation: {
      format: parquetInput,
      key: codecs.inputsNationKey,
      value: codecs.inputsNationValue,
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
    { key: codecs.exchange1Key, value: codecs.exchange1Value, isGrouped: false },
    { key: codecs.exchange2Key, value: codecs.exchange2Value, isGrouped: false },
    { key: codecs.exchange3Key, value: codecs.exchange3Value, isGrouped: false },
    { key: codecs.exchange4Key, value: codecs.exchange4Value, isGrouped: false },
    { key: codecs.exchange5Key, value: codecs.exchange5Value, isGrouped: false },
    {
      key: codecs.exchange6Key,
      value: codecs.exchange6Value,
      numbers: codecs.exchange6Numbers,
      merge: stages.merge6,
      add: stages.add6,
      isGrouped: false,
    },
    { key: codecs.exchange7Key, value: codecs.exchange7Value, isGrouped: true },
  ], [stages.stage0, stages.stage1, stages.stage2, stages.stage3, stages.stage4, stages.stage5, stages.stage6, stages.stage7, stages.stage8, stages.stage9, stages.stage10, stages.stage11]),
} satisfies WiredJob;
