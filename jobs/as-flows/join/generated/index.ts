// Generated from flow.ts (05b5cd360d00e896). Do not edit; run `millrace generate`.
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
    customers: {
      format: csvInput,
      key: codecs.inputsCustomersKey,
      value: codecs.inputsCustomersValue,
    },
    orders: {
      format: csvInput,
      key: codecs.inputsOrdersKey,
      value: codecs.inputsOrdersValue,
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
  ], [stages.stage0, stages.stage1, stages.stage2, stages.stage3]),
} satisfies WiredJob;
