import type * as z from "zod";
import type { SideInput } from "./context.js";
import { noteWhereDeclared } from "./declared-at.js";
import type { Flow } from "./flow/define-flow.js";
import type { JobDeclaration } from "./job.js";
import type { CounterOf } from "./job-types.js";

/** One output of a finished step. Give it to a later step as an input or a side input, or read it here. */
export interface Dataset<Key = unknown, Value = unknown> extends SideInput<Key, Value> {
  readonly records: number;
  /** Every pair, part by part. */
  toArray(): Promise<[Key, Value][]>;
}

/** What `--input` or `--side` named. A step reads it in the format that its job declares. */
export interface PipelineInput {
  readonly paths: readonly string[];
}

/** The built-in counters that every step has. */
export const STEP_COUNTERS = [
  "MAP_INPUT_RECORDS",
  "MAP_OUTPUT_RECORDS",
  "REDUCE_INPUT_GROUPS",
  "REDUCE_INPUT_RECORDS",
  "REDUCE_OUTPUT_RECORDS",
  "BAD_RECORDS",
] as const;

type DatasetOf<Port> = Port extends { readonly key: infer Key; readonly value: infer Value }
  ? Dataset<z.output<Key>, z.output<Value>>
  : never;

export interface Step<Job extends JobDeclaration = JobDeclaration> {
  readonly name: string;
  readonly output: DatasetOf<Job["output"]>;
  readonly outputs: { readonly [Name in keyof Job["outputs"]]: DatasetOf<Job["outputs"][Name]> };
  readonly counters: Readonly<Record<CounterOf<Job> | (typeof STEP_COUNTERS)[number], number>>;
}

/** Where a format's key is the record's position, records that have no key get one. */
type KeyFor<Key, Options> = [Key] extends [number] ? ("separator" extends keyof Options ? Key : Key | null) : Key;
type OneOrMore<Item> = Item | readonly Item[];

/** What can feed an input: paths, or steps' outputs whose pairs fit its schemas. */
export type Edge<Port> = Port extends { readonly key: infer Key; readonly value: infer Value; options: infer Options }
  ? OneOrMore<Dataset<KeyFor<z.input<Key>, Options>, z.input<Value>>> | OneOrMore<PipelineInput | string>
  : never;

type Edges<Ports> = { readonly [Name in keyof Ports]: Edge<Ports[Name]> };

type InputOptions<Job> = Job extends { readonly inputs: infer Ports }
  ? { readonly inputs: Edges<Ports> }
  : { readonly input: Job extends { readonly input: infer Port } ? Edge<Port> : never };

export type ParamOptions<Job> = Job extends { readonly params: infer Schema }
  ? Record<never, never> extends z.input<Schema>
    ? { readonly params?: z.input<Schema> }
    : { readonly params: z.input<Schema> }
  : unknown;

export type StepOptions<Job> = InputOptions<Job> &
  ParamOptions<Job> &
  (Job extends { readonly side: infer Ports } ? { readonly side: Edges<Ports> } : unknown) & {
    readonly reducers?: number;
    /** Bytes, or text such as `"64MB"`. */
    readonly splitSize?: number | string;
  };

/** What a pipeline's function gets. */
export interface PipelineContext<Params = unknown, Input extends string = never, Side extends string = never> {
  /** `--input`, for a pipeline that declares no `inputs`. */
  readonly input: [Input] extends [never] ? PipelineInput : undefined;
  readonly inputs: Readonly<Record<Input, PipelineInput>>;
  readonly side: Readonly<Record<Side, PipelineInput>>;
  readonly params: Params;
  /** Runs a job or a flow, given as its file's default export, or recalls its result if it has run. Names must not repeat. */
  step<Job extends JobDeclaration>(
    name: string,
    job: Job | Flow<Job>,
    options: NoInfer<StepOptions<Job>>,
  ): Promise<Step<Job>>;
  /** Also delivers this output, in its declared format, to the subfolder `name` of `--output`. */
  keep(name: string, dataset: Dataset): void;
  /** Frees the disk that an output takes now, and not when the run ends. It cannot be used afterwards. */
  discard(dataset: Dataset): Promise<void>;
}

/** What a pipeline's function returns: a step, or a step's `output`. */
export type PipelineResult = { readonly output: Dataset } | Dataset;

export interface PipelineDeclaration<
  Params extends z.ZodObject = z.ZodObject,
  Input extends string = string,
  Side extends string = string,
  Result extends PipelineResult = PipelineResult,
> {
  readonly name: string;
  /** The names of several inputs, each given as `--input NAME=PATH`. */
  readonly inputs?: readonly Input[];
  /** Each is given as `--side NAME=PATH`. */
  readonly side?: readonly Side[];
  readonly params?: Params;
  /** How long the function may go without a step under way: milliseconds, or a duration. 10 minutes by default. */
  readonly timeout?: number | string;
  /**
   * Returns the step whose outputs go to `--output`, or that step's `output`.
   * It is run again from the start on resume, and must then ask for the same steps.
   */
  run(p: PipelineContext<z.output<Params>, Input, Side>): Promise<Result>;
}

/** Declares a pipeline. Make the result the default export of its `pipeline.ts`. */
export function definePipeline<
  Params extends z.ZodObject = z.ZodObject<Record<never, never>>,
  const Input extends string = never,
  const Side extends string = never,
  Result extends PipelineResult = PipelineResult,
>(pipeline: PipelineDeclaration<Params, Input, Side, Result>): PipelineDeclaration<Params, Input, Side, Result> {
  return noteWhereDeclared(pipeline);
}
