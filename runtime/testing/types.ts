/** What a test gives and gets, typed from the job's declaration. */

import type * as z from "zod";
import type { JobDeclaration } from "../../dsl/job.js";
import type { CounterOf } from "../../dsl/job-types.js";
import type { Counters } from "../base/index.js";
import type { Rejected } from "../task/index.js";

type Given<Port> = Port extends { readonly key: infer Key; readonly value: infer Value }
  ? readonly [key: z.input<Key>, value: z.input<Value>]
  : never;

type Made<Port> = Port extends { readonly key: infer Key; readonly value: infer Value }
  ? [key: z.output<Key>, value: z.output<Value>]
  : never;

/** The records of an input or a side input. */
export type Records<Pair = readonly [unknown, unknown]> =
  | readonly Pair[]
  /** Pairs by the name that `ctx.source.path` gives for them. */
  | { readonly files: Readonly<Record<string, readonly Pair[]>> }
  /** The contents of a file, which the declared format reads. */
  | { readonly contents: string | Uint8Array; readonly name?: string }
  /** Files, folders or globs, which the declared format reads. */
  | { readonly paths: readonly string[] };

type RecordsByName<Ports> = { readonly [Name in keyof Ports]: Records<Given<Ports[Name]>> };

export type InputsOf<Job> = Job extends { readonly inputs: infer Ports }
  ? { readonly inputs: Partial<RecordsByName<Ports>> }
  : Job extends { readonly input: infer Port }
    ? { readonly input: Records<Given<Port>> }
    : { readonly input?: Records; readonly inputs?: Readonly<Record<string, Records>> };

type ParamsOf<Job> = Job extends { readonly params: infer Schema }
  ? Record<never, never> extends z.input<Schema>
    ? { readonly params?: z.input<Schema> }
    : { readonly params: z.input<Schema> }
  : { readonly params?: Readonly<Record<string, never>> };

type SideOf<Job> = Job extends { readonly side: infer Ports } ? { readonly side: RecordsByName<Ports> } : unknown;

export type Surroundings<Job> = ParamsOf<Job> &
  SideOf<Job> & {
    /** Stands in for the environment variables, which are then not read. */
    readonly env?: Job extends { readonly env: infer Schema } ? z.input<Schema> : never;
    readonly maxBadRecords?: number;
  };

export interface Layout {
  /** Cuts each input's pairs into this many map tasks. 1 by default. */
  readonly maps?: number;
  /** By default, as many as a run on so little data would have. */
  readonly reducers?: number;
}

export interface GroupsOf<Job extends JobDeclaration> {
  /** Whole keys in any order, each with its values. They are sorted and grouped as the job declares. */
  readonly input: readonly (readonly [key: Given<Job["shuffle"]>[0], values: readonly Given<Job["shuffle"]>[1][]])[];
}

export type RejectedRecord = Rejected;

export interface TestResult<Job extends JobDeclaration = JobDeclaration, Pair = Made<Job["output"]>> {
  /** What `ctx.emit` was given, part by part. */
  readonly output: Pair[];
  /** The same as the declared format writes it, before any compression. */
  readonly text: string;
  readonly outputs: { readonly [Name in keyof Job["outputs"]]: Made<Job["outputs"][Name]>[] };
  /** The main output's pairs by file, such as `part-r-00000` or, after `ctx.file("a")`, `a-r-00000`. */
  readonly files: Readonly<Record<string, Made<Job["output"]>[]>>;
  readonly counters: Readonly<Counters & Record<CounterOf<Job>, number>>;
  readonly rejected: RejectedRecord[];
}

export interface JobTester<Job extends JobDeclaration> {
  /** Runs the whole job. */
  run(given: InputsOf<Job> & Surroundings<Job> & Layout): Promise<TestResult<Job>>;
  /** Runs the mappers alone: `output` is what they emit, in order. */
  map(
    given: InputsOf<Job> & Surroundings<Job>,
  ): Promise<TestResult<Job, Made<Job extends { readonly shuffle: infer Shuffle } ? Shuffle : Job["output"]>>>;
  /** Runs the reducer alone. */
  reduce(given: GroupsOf<Job> & Surroundings<Job>): Promise<TestResult<Job>>;
}
