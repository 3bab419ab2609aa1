// Generated from job.ts (98d419952f1709f2). Do not edit; run `millrace generate`.
import { wireStage, type WiredJob } from "millrace/codec";
import { input as parquetInput } from "millrace/formats/parquet";
import { output as jsonlOutput } from "millrace/formats/jsonl";
import job from "../job.js";
import * as ordersMapper from "../mappers/orders.js";
import * as lineitemMapper from "../mappers/lineitem.js";
import * as reducer from "../reducer.js";
import * as codecs from "./codecs.js";
import type * as types from "./types.js";

export default {
  declaration: job,
  inputs: {
    orders: {
      format: parquetInput,
      key: codecs.inputsOrdersKey,
      value: codecs.inputsOrdersValue,
      columns: codecs.inputsOrdersValueColumns,
      mapper: wireStage<types.OrdersMapper, types.OrdersMapCleanup, types.SetupContext>(ordersMapper.map, ordersMapper),
    },
    lineitem: {
      format: parquetInput,
      key: codecs.inputsLineitemKey,
      value: codecs.inputsLineitemValue,
      columns: codecs.inputsLineitemValueColumns,
      mapper: wireStage<types.LineitemMapper, types.LineitemMapCleanup, types.SetupContext>(lineitemMapper.map, lineitemMapper),
    },
  },
  side: {
    customer: {
      format: parquetInput,
      key: codecs.sideCustomerKey,
      value: codecs.sideCustomerValue,
      columns: codecs.sideCustomerValueColumns,
    },
  },
  shuffle: {
    key: codecs.k2,
    value: codecs.v2,
  },
  reducer: wireStage<types.Reducer, types.ReduceCleanup, types.SetupContext>(reducer.reduce, reducer),
  outputs: {
    output: {
      format: jsonlOutput,
      key: codecs.k3,
      value: codecs.v3,
    },
  },
} satisfies WiredJob;
