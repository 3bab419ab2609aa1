// Generated from flow.ts (41f2a68dedc3eb33). Do not edit; run `millrace generate`.
import { wireFlow, type WiredJob } from "millrace/codec";
import { input as keyValueInput } from "millrace/formats/key-value";
import { output as textOutput } from "millrace/formats/text";
import job from "./declaration.js";
import flow from "../flow.js";
import * as stages from "./stages.js";
import * as codecs from "./codecs.js";

export default {
  declaration: job,
  inputs: {
    input: {
      format: keyValueInput,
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
  source: flow,
  flow: wireFlow(job, [
    { key: codecs.exchange0Key, value: codecs.exchange0Value, isGrouped: false },
    { key: codecs.exchange1Key, value: codecs.exchange1Value, isGrouped: false },
  ], [stages.stage0, stages.stage1, stages.stage2]),
} satisfies WiredJob;
