// Generated from job.ts (acefffa2f7f49e00). Do not edit; run `millrace generate`.
import { wireStage, type WiredJob } from "millrace/codec";
import { input as textInput, output as textOutput } from "millrace/formats/text";
import { combine } from "../combiner.js";
import job from "../job.js";
import * as mapper from "../mapper.js";
import * as reducer from "../reducer.js";
import * as codecs from "./codecs.js";
import type * as types from "./types.js";

export default {
  declaration: job,
  inputs: {
    input: {
      format: textInput,
      key: codecs.k1,
      value: codecs.v1,
      mapper: wireStage<types.Mapper, types.MapCleanup, types.SetupContext>(mapper.map, mapper),
    },
  },
  shuffle: {
    key: codecs.k2,
    value: codecs.v2,
    numbers: codecs.v2Numbers,
    combine: combine satisfies types.Combiner,
  },
  reducer: wireStage<types.Reducer, types.ReduceCleanup, types.SetupContext>(reducer.reduce, reducer),
  outputs: {
    output: {
      format: textOutput,
      key: codecs.k3,
      value: codecs.v3,
    },
  },
} satisfies WiredJob;
