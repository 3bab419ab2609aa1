// Generated from job.ts (ef1ec8da667b276a). Do not edit; run `millrace generate`.
import type * as millrace from "millrace";
import type * as z from "zod";
import type job from "../job.js";

type Job = typeof job;

/** number */
export type K1 = z.output<Job["input"]["key"]>;
/** { user: string; ts: number } */
export type V1 = z.output<Job["input"]["value"]>;
/** { user: string; ts: number } */
export type K2 = z.output<Job["shuffle"]["key"]>;
/** number */
export type V2 = z.output<Job["shuffle"]["value"]>;
/** string */
export type K3 = z.output<Job["output"]["key"]>;
/** { events: number; visits: number } */
export type V3 = z.output<Job["output"]["value"]>;
/** Made from { gap?: number } */
export type Params = z.output<Job["params"]>;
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

export type MapContext = millrace.MapContext<JobTypes, K2, V2, millrace.StateOf<typeof import("../mapper.js")>>;
export type Mapper = (key: K1, value: V1, ctx: MapContext) => void | Promise<void>;
export type MapCleanup = (ctx: MapContext) => void | Promise<void>;

export type GroupKey = Pick<K2, "user">;
export type ReduceContext = millrace.Context<JobTypes, K3, V3, millrace.StateOf<typeof import("../reducer.js")>>;
export type Reducer = (key: GroupKey, values: millrace.Values<K2, V2>, ctx: ReduceContext) => void | Promise<void>;
export type ReduceCleanup = (ctx: ReduceContext) => void | Promise<void>;
