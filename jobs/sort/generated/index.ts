// Generated from job.ts (3fd93507cc3fe00d). Do not edit; run `millrace generate`.
import type { WiredJob } from "millrace/codec";
import { input as keyValueInput } from "millrace/formats/key-value";
import { output as textOutput } from "millrace/formats/text";
import job from "../job.js";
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
  shuffle: {
    key: codecs.k2,
    value: codecs.v2,
  },
  outputs: {
    output: {
      format: textOutput,
      key: codecs.k3,
      value: codecs.v3,
    },
  },
} satisfies WiredJob;
