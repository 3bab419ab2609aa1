// Generated from flow.ts (82fd308dcdfc994d). Do not edit; run `millrace generate`.
import { wireFlow, type WiredJob } from "millrace/codec";
import { input as jsonlInput } from "millrace/formats/jsonl";
import { output as textOutput } from "millrace/formats/text";
import job from "./declaration.js";
import flow from "../flow.js";
import * as stages from "./stages.js";
import * as codecs from "./codecs.js";

export default {
  declaration: job,
  inputs: {
    input: {
      format: jsonlInput,
      key: codecs.k1,
      value: codecs.v1,
    },
  },
  outputs: {
    output: {
      format: textOutput,
      key: codecs.k3,
      value: codecs.v3,
    },
  },
  params: codecs.params,
  source: flow,
  flow: wireFlow(job, [
    { key: codecs.exchange0Key, value: codecs.exchange0Value, isGrouped: true },
  ], [stages.stage0, stages.stage1]),
} satisfies WiredJob;
