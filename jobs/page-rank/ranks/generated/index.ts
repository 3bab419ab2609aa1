// Generated from job.ts (b3f004881c3f3793). Do not edit; run `millrace generate`.
import { wireStage, type WiredJob } from "millrace/codec";
import { input as keyValueInput } from "millrace/formats/key-value";
import { output as textOutput } from "millrace/formats/text";
import job from "../job.js";
import * as mapper from "../mapper.js";
import * as reducer from "../reducer.js";
import * as codecs from "./codecs.js";
import type * as types from "./types.js";

export default {
  declaration: job,
  inputs: {
    input: {
      format: keyValueInput,
      key: codecs.k1,
      value: codecs.v1,
      mapper: wireStage<types.Mapper, types.MapCleanup, types.SetupContext>(mapper.map, mapper),
    },
  },
  shuffle: {
    key: codecs.k2,
    value: codecs.v2,
  },
  reducer: wireStage<types.Reducer, types.ReduceCleanup, types.SetupContext>(reducer.reduce, reducer),
  outputs: {
    output: {
      format: textOutput,
      key: codecs.k3,
      value: codecs.v3,
    },
  },
  params: codecs.params,
} satisfies WiredJob;
