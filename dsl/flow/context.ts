/** What a flow's functions get beside the row. */
import type { JobContext, JobTypes, SetupContext, Source } from "../context.js";
import type { StageOptions } from "../job.js";
import type { Mistake } from "../mistakes.js";

/** What functions can use at one place in a flow, beside its parameters. */
export interface Scope<out Env = unknown, in Counter = never, out HasSource = boolean> {
  readonly env: Env;
  readonly count: (counter: Counter, by?: number) => void;
  /** True until the first shuffle or join. */
  readonly hasSource: HasSource;
}

export type Shuffled<S extends Scope> = Scope<S["env"], Parameters<S["count"]>[0], boolean>;

type OfTask = Pick<SetupContext<never>, "task" | "signal" | "status" | "perProcess">;

/** What `setup` gets. */
export interface FlowSetupContext<P = unknown, S extends Scope = Scope> extends OfTask {
  readonly params: P;
  /** Read where the task runs, and never stored. */
  readonly env: S["env"];
  readonly count: S["count"];
}

export interface FlowContext<P = unknown, S extends Scope = Scope, State = unknown> extends FlowSetupContext<P, S> {
  /** What `setup` returned. */
  readonly state: State;
  /** The split that this row is from, or undefined after a shuffle. */
  readonly source: S["hasSource"] extends true ? Source : Source | undefined;
  /** Ends this call, and makes its row or group a bad record. Write `return ctx.reject(…)` for types to narrow. */
  readonly reject: (reason: string) => never;
}

export interface FlowReduceContext<Row, P = unknown, S extends Scope = Scope, State = unknown>
  extends FlowContext<P, S, State> {
  readonly emit: (row: Row) => void;
}

/** The compiler reads a function before the options that follow it, unless their `setup` needs no type from it. */
export type NoState = Extract<
  Mistake<"ctx.state needs a setup, whose parameter is annotated: setup: (ctx: FlowSetupContext) => …">,
  object
>;

/** As a job's stage options. Each function keeps its own `concurrency`; of the rest, a stage takes the most cautious. */
export interface CallOptions<P = unknown, S extends Scope = Scope, State = unknown> extends StageOptions {
  /** Runs once a task, and its result is `ctx.state`. Annotate its parameter, if any, as a `FlowSetupContext`. */
  readonly setup?: (
    ctx: FlowSetupContext<P, S>,
  ) => State | Promise<State> | ([State] extends [NoState] ? unknown : never);
}

/** `Context<Params>` is what a flow's function gets. With a job's types, a key and a value, it is what a reducer gets. */
export type Context<Of = unknown, Key = never, Value = never, State = unknown> = [Key] extends [never]
  ? FlowContext<Of>
  : JobContext<Of extends JobTypes ? Of : never, Key, Value, State>;
