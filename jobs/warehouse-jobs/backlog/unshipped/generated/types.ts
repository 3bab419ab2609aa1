// Generated from job.ts (98d419952f1709f2). Do not edit; run `millrace generate`.
import type * as millrace from "millrace";
import type * as z from "zod";
import type job from "../job.js";

type Job = typeof job;

/** number */
export type OrdersK1 = z.output<Job["inputs"]["orders"]["key"]>;
/** { o_orderkey: number; o_custkey: number; o_orderdate: string } */
export type OrdersV1 = z.output<Job["inputs"]["orders"]["value"]>;
/** number */
export type LineitemK1 = z.output<Job["inputs"]["lineitem"]["key"]>;
/** { l_orderkey: number; l_extendedprice: number; l_discount: number; l_shipdate: string } */
export type LineitemV1 = z.output<Job["inputs"]["lineitem"]["value"]>;
/** number */
export type K2 = z.output<Job["shuffle"]["key"]>;
/** string | number */
export type V2 = z.output<Job["shuffle"]["value"]>;
/** null */
export type K3 = z.output<Job["output"]["key"]>;
/** { id: number; buyer: string; unshipped: number } */
export type V3 = z.output<Job["output"]["value"]>;
export type Params = Record<never, never>;
export type Env = Record<never, never>;

type JobTypes = {
  readonly params: Params;
  readonly env: Env;
  readonly counter: millrace.CounterOf<Job>;
  readonly side: {
    readonly customer: millrace.SideInput<z.output<Job["side"]["customer"]["key"]>, z.output<Job["side"]["customer"]["value"]>>;
  };
  readonly outputs: Record<never, never>;
  readonly outputKey: K3;
  readonly outputValue: V3;
};

/** Annotate the parameter of `setup` with it. What `setup` returns is `ctx.state`. */
export type SetupContext = millrace.SetupContext<JobTypes>;

export type OrdersMapContext = millrace.MapContext<JobTypes, K2, V2, millrace.StateOf<typeof import("../mappers/orders.js")>>;
export type OrdersMapper = (key: OrdersK1, value: OrdersV1, ctx: OrdersMapContext) => void | Promise<void>;
export type OrdersMapCleanup = (ctx: OrdersMapContext) => void | Promise<void>;

export type LineitemMapContext = millrace.MapContext<JobTypes, K2, V2, millrace.StateOf<typeof import("../mappers/lineitem.js")>>;
export type LineitemMapper = (key: LineitemK1, value: LineitemV1, ctx: LineitemMapContext) => void | Promise<void>;
export type LineitemMapCleanup = (ctx: LineitemMapContext) => void | Promise<void>;

export type ReduceContext = millrace.Context<JobTypes, K3, V3, millrace.StateOf<typeof import("../reducer.js")>>;
export type Reducer = (key: K2, values: millrace.Values<K2, V2>, ctx: ReduceContext) => void | Promise<void>;
export type ReduceCleanup = (ctx: ReduceContext) => void | Promise<void>;
