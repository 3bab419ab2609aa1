// Generated from job.ts (f8f1b5c23101fea5). Do not edit; run `millrace generate`.
import { wireMapper, wireReducer, type WiredJob } from "millrace/codec";
import { input as jsonlInput } from "millrace/formats/jsonl";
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
      format: jsonlInput,
      key: codecs.k1,
      value: codecs.v1,
      mapper: wireMapper<types.Mapper, types.MapCleanup, types.SetupContext>(mapper),
    },
  },
  shuffle: {
    key: codecs.k2,
    value: codecs.v2,
  },
  reducer: wireReducer<types.Reducer, types.ReduceCleanup, types.SetupContext>(reducer),
  outputs: {
    output: {
      format: textOutput,
      key: codecs.k3,
      value: codecs.v3,
    },
  },
  params: codecs.params,
} satisfies WiredJob;
