// Generated from job.ts (1fce16cc3762638e). Do not edit; run `millrace generate`.
import type * as millrace from "millrace";
import type * as z from "zod";
import type job from "../job.js";

type Job = typeof job;

/** number */
export type CustomersK1 = z.output<Job["inputs"]["customers"]["key"]>;
/** { id: number; name: string; country: string } */
export type CustomersV1 = z.output<Job["inputs"]["customers"]["value"]>;
/** number */
export type OrdersK1 = z.output<Job["inputs"]["orders"]["key"]>;
/** { id: number; customer: number; cents: number; note: string } */
export type OrdersV1 = z.output<Job["inputs"]["orders"]["value"]>;
/** number */
export type K2 = z.output<Job["shuffle"]["key"]>;
/** { kind: "customer"; name: string; country: string } | { kind: "order"; id: number; cents: number; note: string } */
export type V2 = z.output<Job["shuffle"]["value"]>;
/** number */
export type K3 = z.output<Job["output"]["key"]>;
/** { cents: number; note: string; name: string; country: string } */
export type V3 = z.output<Job["output"]["value"]>;
export type Params = Record<never, never>;
export type Env = Record<never, never>;

type JobTypes = {
  readonly params: Params;
  readonly env: Env;
  readonly counter: millrace.CounterOf<Job>;
  readonly side: Record<never, never>;
  readonly outputs: Record<never, never>;
  readonly outputKey: K3;
  readonly outputValue: V3;
};

/** Annotate the parameter of `setup` with it. What `setup` returns is `ctx.state`. */
export type SetupContext = millrace.SetupContext<JobTypes>;

export type CustomersMapContext = millrace.MapContext<JobTypes, K2, V2, millrace.StateOf<typeof import("../mappers/customers.js")>>;
export type CustomersMapper = (key: CustomersK1, value: CustomersV1, ctx: CustomersMapContext) => void | Promise<void>;
export type CustomersMapCleanup = (ctx: CustomersMapContext) => void | Promise<void>;

export type OrdersMapContext = millrace.MapContext<JobTypes, K2, V2, millrace.StateOf<typeof import("../mappers/orders.js")>>;
export type OrdersMapper = (key: OrdersK1, value: OrdersV1, ctx: OrdersMapContext) => void | Promise<void>;
export type OrdersMapCleanup = (ctx: OrdersMapContext) => void | Promise<void>;

export type ReduceContext = millrace.Context<JobTypes, K3, V3, millrace.StateOf<typeof import("../reducer.js")>>;
export type Reducer = (key: K2, values: millrace.Values<K2, V2>, ctx: ReduceContext) => void | Promise<void>;
export type ReduceCleanup = (ctx: ReduceContext) => void | Promise<void>;
