// Generated from flow.ts (3aff12e3069f8d22). Do not edit; run `millrace generate`.
import { wireFlow, type WiredJob } from "millrace/codec";
import { input as csvInput, output as csvOutput } from "millrace/formats/csv";
import job from "./declaration.js";
import flow from "../flow.js";
import * as stages from "./stages.js";
import * as codecs from "./codecs.js";

export default {
  declaration: job,
  inputs: {
    groups: {
      format: csvInput,
      key: codecs.inputsGroupsKey,
      value: codecs.inputsGroupsValue,
    },
    links: {
      format: csvInput,
      key: codecs.inputsLinksKey,
      value: codecs.inputsLinksValue,
    },
  },
  outputs: {
    output: {
      format: csvOutput,
      key: codecs.k3,
      value: codecs.v3,
    },
    moved: {
      format: csvOutput,
      key: codecs.outputsMovedKey,
      value: codecs.outputsMovedValue,
    },
  },
  source: flow,
  flow: wireFlow(job, [
    { key: codecs.exchange0Key, value: codecs.exchange0Value, isGrouped: false },
    { key: codecs.exchange1Key, value: codecs.exchange1Value, isGrouped: false },
    {
      key: codecs.exchange2Key,
      value: codecs.exchange2Value,
      merge: stages.merge2,
      isGrouped: false,
    },
    { key: codecs.exchange3Key, value: codecs.exchange3Value, isGrouped: false },
    {
      key: codecs.exchange4Key,
      value: codecs.exchange4Value,
      numbers: codecs.exchange4Numbers,
      merge: stages.merge4,
      add: stages.add4,
      isGrouped: false,
    },
  ], [stages.stage0, stages.stage1, stages.stage2, stages.stage3, stages.stage4, stages.stage5]),
} satisfies WiredJob;
