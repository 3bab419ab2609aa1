// Generated from flow.ts (367c21aff9523db2). Do not edit; run `millrace generate`.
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
    nation: {
      format: parquetInput,
      key: codecs.inputsNationKey,
      value: codecs.inputsNationValue,
    },
    part: {
      format: parquetInput,
      key: codecs.inputsPartKey,
      value: codecs.inputsPartValue,
    },
    region: {
      format: parquetInput,
      key: codecs.inputsRegionKey,
      value: codecs.inputsRegionValue,
    },
    supplier: {
      format: parquetInput,
      key: codecs.inputsSupplierKey,
      value: codecs.inputsSupplierValue,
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
    { key: codecs.exchange6Key, value: codecs.exchange6Value, isGrouped: false },
    { key: codecs.exchange7Key, value: codecs.exchange7Value, isGrouped: false },
    {
      key: codecs.exchange8Key,
      value: codecs.exchange8Value,
      numbers: codecs.exchange8Numbers,
      merge: stages.merge8,
      add: stages.add8,
      isGrouped: false,
    },
    { key: codecs.exchange9Key, value: codecs.exchange9Value, isGrouped: false },
    { key: codecs.exchange10Key, value: codecs.exchange10Value, isGrouped: false },
  ], [stages.stage0, stages.stage1, stages.stage2, stages.stage3, stages.stage4, stages.stage5, stages.stage6, stages.stage7, stages.stage8, stages.stage9, stages.stage10, stages.stage11, stages.stage12, stages.stage13, stages.stage14, stages.stage15]),
} satisfies WiredJob;
