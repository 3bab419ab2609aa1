// Generated from flow.ts (7e6ad1163b1583a3). Do not edit; run `millrace generate`.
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
    part: {
      format: parquetInput,
      key: codecs.inputsPartKey,
      value: codecs.inputsPartValue,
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
  ], [stages.stage0, stages.stage1, stages.stage2, stages.stage3, stages.stage4, stages.stage5, stages.stage6]),
} satisfies WiredJob;
