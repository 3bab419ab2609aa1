// Generated from flow.ts (f21b9cbf70dbd2dc). Do not edit; run `millrace generate`.
import { wireFlow, type WiredJob } from "millrace/codec";
import { input as csvInput } from "millrace/formats/csv";
import { output as textOutput } from "millrace/formats/text";
import job from "./declaration.js";
import flow from "../flow.js";
import * as stages from "./stages.js";
import * as codecs from "./codecs.js";

export default {
  declaration: job,
  inputs: {
    input: {
      format: csvInput,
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
