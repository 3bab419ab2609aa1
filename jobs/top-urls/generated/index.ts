// Generated from flow.ts (00875d8a83d5438d). Do not edit; run `millrace generate`.
import { wireFlow, type WiredJob } from "millrace/codec";
import { input as textInput } from "millrace/formats/text";
import { output as csvOutput } from "millrace/formats/csv";
import job from "./declaration.js";
import flow from "../flow.js";
import * as stages from "./stages.js";
import * as codecs from "./codecs.js";

export default {
  declaration: job,
  inputs: {
    input: {
      format: textInput,
      key: codecs.k1,
      value: codecs.v1,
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
    { key: codecs.exchange1Key, value: codecs.exchange1Value, isGrouped: true },
  ], [stages.stage0, stages.stage1, stages.stage2]),
} satisfies WiredJob;
