import type * as z from "zod";
import { noteWhereDeclared } from "../declared-at.js";
import type { JobDeclaration } from "../job.js";
import type { Mistake } from "../mistakes.js";
import type { Input, Output } from "../ports.js";
import type { Scope } from "./context.js";
import type { RowOf } from "./row-types.js";
import type { Rows, Written } from "./types.js";
import type { Params } from "./where-types.js";

/** One `write`, or several by name, of which `output` is the main one. */
export type Built = Written | { readonly output: Written; readonly [name: string]: Written };

/** A flow with its own types erased. */
export interface FlowDeclaration
  extends Pick<JobDeclaration, "name" | "input" | "inputs" | "params" | "env" | "counters" | "external"> {
  build(rows: never, params: never): Built;
}

/** What `defineFlow` returns. To a pipeline or a test, it is as a job of the type `Job`. */
export interface Flow<Job = JobDeclaration> extends FlowDeclaration {
  /** Only a type: never set. */
  readonly __job?: Job;
}

type OutputOf<Write> =
  Write extends Written<infer Value, infer Key> ? Output<z.ZodType<Key, Key>, z.ZodType<Value, Value>> : never;

type OutputsOf<Writes> = Writes extends Written
  ? { readonly output: OutputOf<Writes> }
  : {
      readonly output: OutputOf<Writes["output" & keyof Writes]>;
      readonly outputs: { readonly [Name in Exclude<keyof Writes, "output">]: OutputOf<Writes[Name]> };
    };

/** The member `Name`, if it was declared. */
type Member<Name extends string, Value> = [Value] extends [never] ? unknown : Readonly<Record<Name, Value>>;

type Parsed<Schema> = [Schema] extends [never] ? Record<never, never> : z.output<Schema>;

type Sources<One, Several, P, S extends Scope> = [One] extends [never]
  ? { readonly [Name in keyof Several]: Rows<RowOf<Several[Name]>, P, S> }
  : Rows<RowOf<One>, P, S>;

type InputMistakes<One, Several> = [One] extends [never]
  ? [Several] extends [never]
    ? Mistake<"a flow needs input or inputs">
    : unknown
  : { readonly inputs?: Mistake<"give either input or inputs, not both"> };

/** Declares a flow. Make the result the default export of its file. */
export function defineFlow<
  Writes extends Built,
  One extends Input = never,
  Several extends Readonly<Record<string, Input>> = never,
  ParamsSchema extends z.ZodObject = never,
  EnvSchema extends z.ZodObject = never,
  const Counter extends string = never,
>(
  flow: {
    readonly name: string;
    readonly input?: One;
    readonly inputs?: Several;
    readonly params?: ParamsSchema;
    readonly env?: EnvSchema;
    readonly counters?: readonly Counter[];
    /** Packages left out of the flow's bundle, and installed where it runs. */
    readonly external?: readonly string[];
    /** Only describes the work. Its `params` are placeholders for `where` and `top`; functions read `ctx.params`. */
    readonly build: (
      rows: NoInfer<Sources<One, Several, Parsed<ParamsSchema>, Scope<Parsed<EnvSchema>, Counter, true>>>,
      params: NoInfer<Params<Parsed<ParamsSchema>>>,
    ) => Writes;
  } & NoInfer<InputMistakes<One, Several>>,
): Flow<
  NoInfer<
    { readonly name: string; readonly counters: readonly Counter[] } & Member<"input", One> &
      Member<"inputs", Several> &
      Member<"params", ParamsSchema> &
      Member<"env", EnvSchema> &
      OutputsOf<Writes>
  >
>;
export function defineFlow(flow: FlowDeclaration): FlowDeclaration {
  return noteWhereDeclared({ ...flow });
}
