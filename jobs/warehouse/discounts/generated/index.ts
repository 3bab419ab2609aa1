// Generated from flow.ts (39e6be833b9ccccf). Do not edit; run `millrace generate`.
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
    {
      key: codecs.exchange0Key,
      value: codecs.exchange0Value,
      numbers: codecs.exchange0Numbers,
      merge: stages.merge0,
      add: stages.add0,
      isGrouped: false,
    },
  ], [stages.stage0, stages.stage1]),
} satisfies WiredJob;
