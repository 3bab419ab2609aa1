// Generated from flow.ts (75f4759c8702c123). Do not edit; run `millrace generate`.
import { present, wireFlow, type WiredJob } from "millrace/codec";
import { input as jsonlInput } from "millrace/formats/jsonl";
import { output as csvOutput } from "millrace/formats/csv";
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
      format: csvOutput,
      key: codecs.k3,
      value: codecs.v3,
    },
    links: {
      format: csvOutput,
      key: codecs.outputsLinksKey,
      value: codecs.outputsLinksValue,
    },
  },
  params: codecs.params,
  source: flow,
  flow: wireFlow(job, [
    { key: codecs.exchange0Key, value: codecs.exchange0Value, isGrouped: true },
    { key: codecs.exchange1Key, value: codecs.exchange1Value, merge: present, isGrouped: false },
    { key: codecs.exchange2Key, value: codecs.exchange2Value, isGrouped: false },
    { key: codecs.exchange3Key, value: codecs.exchange3Value, isGrouped: false },
    { key: codecs.exchange4Key, value: codecs.exchange4Value, isGrouped: false },
    { key: codecs.exchange5Key, value: codecs.exchange5Value, isGrouped: false },
    {
      key: codecs.exchange6Key,
      value: codecs.exchange6Value,
      merge: stages.merge6,
      isGrouped: false,
    },
  ], [stages.stage0, stages.stage1, stages.stage2, stages.stage3, stages.stage4, stages.stage5, stages.stage6, stages.stage7]),
} satisfies WiredJob;
