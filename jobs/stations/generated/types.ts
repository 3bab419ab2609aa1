// Generated from job.ts (08703ea07740647a). Do not edit; run `millrace generate`.
import type * as millrace from "millrace";
import type * as z from "zod";
import type job from "../job.js";

type Job = typeof job;

/** string */
export type K1 = z.output<Job["input"]["key"]>;
/** string */
export type V1 = z.output<Job["input"]["value"]>;
/** string */
export type K2 = z.output<Job["shuffle"]["key"]>;
/** string */
export type V2 = z.output<Job["shuffle"]["value"]>;
/** null */
export type K3 = z.output<Job["output"]["key"]>;
/** string */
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

export type ReduceContext = millrace.Context<JobTypes, K3, V3, millrace.StateOf<typeof import("../reducer.js")>>;
export type Reducer = (key: K2, values: millrace.Values<K2, V2>, ctx: ReduceContext) => void | Promise<void>;
export type ReduceCleanup = (ctx: ReduceContext) => void | Promise<void>;
