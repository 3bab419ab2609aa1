// Generated from job.ts (1fce16cc3762638e). Do not edit; run `millrace generate`.
import { wireStage, type WiredJob } from "millrace/codec";
import { input as csvInput } from "millrace/formats/csv";
import { output as textOutput } from "millrace/formats/text";
import job from "../job.js";
import * as customersMapper from "../mappers/customers.js";
import * as ordersMapper from "../mappers/orders.js";
import * as reducer from "../reducer.js";
import * as codecs from "./codecs.js";
import type * as types from "./types.js";

export default {
  declaration: job,
  inputs: {
    customers: {
      format: csvInput,
      key: codecs.inputsCustomersKey,
      value: codecs.inputsCustomersValue,
      mapper: wireStage<types.CustomersMapper, types.CustomersMapCleanup, types.SetupContext>(customersMapper.map, customersMapper),
    },
    orders: {
      format: csvInput,
      key: codecs.inputsOrdersKey,
      value: codecs.inputsOrdersValue,
      mapper: wireStage<types.OrdersMapper, types.OrdersMapCleanup, types.SetupContext>(ordersMapper.map, ordersMapper),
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
} satisfies WiredJob;
