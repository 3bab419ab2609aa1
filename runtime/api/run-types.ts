/** What `run` takes and gives, typed from an imported job, flow or pipeline. */
import type * as z from "zod";
import type { Flow } from "../../dsl/flow/define-flow.js";
import type { JobDeclaration } from "../../dsl/job.js";
import type { CounterOf } from "../../dsl/job-types.js";
import type { Dataset, ParamOptions, Step } from "../../dsl/pipeline.js";
import type { IsDefault } from "../../dsl/ports.js";
import type { RunSummary } from "../ledger/index.js";
import type { RunOptions } from "../plan/index.js";

/** Rows that stream. Each loop over them reads them again from the start. */
export interface RowReader<Row> extends AsyncIterable<Row> {
  toArray(): Promise<Row[]>;
}

type Row<Key, Value> = [Key] extends [null] ? Value : { key: Key; value: Value };

/** A record of an input: its value, or `{ key, value }` if it has a key other than its undeclared position. */
export type InputRow<Port> = Port extends { readonly key: infer Key; readonly value: infer Value }
  ? Row<IsDefault<Key> extends true ? null : z.output<Key>, z.output<Value>>
  : never;

type OutputRow<Port> =
  Port extends Dataset<infer Key, infer Value>
    ? Row<Key, Value>
    : Port extends { readonly key: infer Key; readonly value: infer Value }
      ? Row<z.output<Key>, z.output<Value>>
      : never;

/** The built-in counters that a result always has. */
export const RUN_COUNTERS = [
  "MAP_INPUT_RECORDS",
  "MAP_OUTPUT_RECORDS",
  "MAP_OUTPUT_BYTES",
  "MAP_OUTPUT_MATERIALIZED_BYTES",
  "COMBINE_INPUT_RECORDS",
  "COMBINE_OUTPUT_RECORDS",
  "SPILLED_RECORDS",
  "SHUFFLED_MAPS",
  "REDUCE_SHUFFLE_BYTES",
  "REDUCE_INPUT_GROUPS",
  "REDUCE_INPUT_RECORDS",
  "REDUCE_OUTPUT_RECORDS",
  "NAMED_FILE_RECORDS",
  "BYTES_READ",
  "BYTES_WRITTEN",
  "BAD_RECORDS",
  "CSV_FORMULAS_ESCAPED",
] as const;

interface AnyPipeline {
  readonly name: string;
  run(p: never): Promise<unknown>;
}

/** The default export of a `job.ts`, of a flow's file or of a `pipeline.ts`. */
export type Runnable = JobDeclaration | Flow<unknown> | AnyPipeline;

type Returned<Pipeline extends AnyPipeline> = Awaited<ReturnType<Pipeline["run"]>>;

/** What declares the inputs and the parameters. */
type Start<Job> = Job extends Flow<infer AsJob> ? AsJob : Job;

/** What declares the outputs and the counters: for a pipeline, the step that it returns. */
type End<Job> = Job extends AnyPipeline
  ? Returned<Job> extends infer Last
    ? Last extends Step<infer Declared>
      ? Declared
      : Last extends Dataset
        ? { readonly output: Last }
        : Last
    : never
  : Start<Job>;

type Member<Of, Name extends string> = Name extends keyof Of ? NonNullable<Of[Name]> : never;

/** A job declares its ports as an object, and a pipeline as a list of names. */
type NamesOf<Ports> = [Ports] extends [never] ? never : Ports extends readonly (infer Name)[] ? Name : keyof Ports;

type NamedOutput<Job> = NamesOf<Member<End<Job>, "outputs">> & string;

export type Paths = string | readonly string[];

type PathsByName<Names> = { readonly [Name in Names & string]: Paths };

type InputOption<Names> = { readonly input: [Names] extends [never] ? Paths : PathsByName<Names> };

type SideOption<Names> = [Names] extends [never] ? { readonly side?: never } : { readonly side: PathsByName<Names> };

type ParamsOption<Schema> = [Schema] extends [never]
  ? { readonly params?: never }
  : ParamOptions<{ readonly params: Schema }>;

/** The options of a run of `Job`, but for `job` itself. */
export type RunOptionsOf<Job extends Runnable> = Omit<
  RunOptions,
  "job" | "input" | "side" | "output" | "params" | "paramTexts"
> &
  InputOption<NamesOf<Member<Start<Job>, "inputs">>> &
  SideOption<NamesOf<Member<Start<Job>, "side">>> &
  ParamsOption<Member<Start<Job>, "params">> & {
    /** Without it, a local run keeps nothing on disk, and holds its rows in memory. */
    readonly output?: string | { readonly [Name in "output" | NamedOutput<Job>]?: string };
    /** The folder that `millrace build` wrote, if it is no `millrace-bundles` above the compiled job. */
    readonly bundles?: string;
  };

type CounterName<Job> = CounterOf<End<Job>> | (typeof RUN_COUNTERS)[number] | `outputs.${NamedOutput<Job>}`;

/** The summary of a run of `Job`, with its rows. */
export interface RunResult<Job extends Runnable> extends Omit<RunSummary, "counters"> {
  readonly counters: Readonly<Record<CounterName<Job>, number>>;
  /** What this run wrote to its main output, file by file: values, or `{ key, value }` if the output has a key. */
  readonly output: RowReader<OutputRow<Member<End<Job>, "output">>>;
  /** The same for a named output. */
  read<Name extends NamedOutput<Job>>(name: Name): RowReader<OutputRow<Member<Member<End<Job>, "outputs">, Name>>>;
}
