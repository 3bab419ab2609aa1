import type * as z from "zod";
import { millisecondsIn } from "./duration.js";
import type { Input, Output } from "./ports.js";

/** How the tasks of one stage run. */
export interface StageOptions {
  /** Calls of an async function in flight at once in one task. Output keeps input order. 1 by default. */
  readonly concurrency?: number;
  /** Tasks of this stage running at once, over the whole fleet. */
  readonly maxTasks?: number;
  /** Tries of a task. When set, a task is also tried again after your function throws. */
  readonly attempts?: number;
  /** How long a task may go without progress: milliseconds, or a duration such as `"10m"`. */
  readonly timeout?: number | string;
  /** Whether a slow task gets a second copy. By default it does, unless the function is async. */
  readonly speculate?: boolean;
}

export interface ShuffleDeclaration {
  readonly key: z.ZodType;
  readonly value: z.ZodType;
  /** Runs `combiner.ts` on each map task's output. */
  readonly combine?: boolean;
  /** The fields of an object key that make a group. Its other fields order the group's values. */
  readonly groupBy?: readonly string[];
  /** The direction of the whole key, or of an object key's fields. Ascending by default. */
  readonly order?: "asc" | "desc" | Readonly<Record<string, "asc" | "desc">>;
  readonly partition?: "hash" | "range" | "custom";
  readonly reducers?: number;
}

export interface JobDeclaration {
  readonly name: string;
  readonly input?: Input;
  readonly inputs?: Readonly<Record<string, Input>>;
  readonly side?: Readonly<Record<string, Input>>;
  /** Leave it out for a map-only job. */
  readonly shuffle?: ShuffleDeclaration;
  readonly output: Output;
  readonly outputs?: Readonly<Record<string, Output>>;
  readonly map?: "identity" | StageOptions;
  readonly reduce?: "identity" | StageOptions;
  readonly params?: z.ZodObject;
  readonly env?: z.ZodObject;
  readonly counters?: readonly string[];
  /** Packages left out of the job's bundle, and installed where it runs. */
  readonly external?: readonly string[];
}

export const JOB_NAME = /^[\p{L}\p{N}][\p{L}\p{N}_.-]{0,99}$/u;
export const JOB_NAME_RULE = "up to 100 letters, digits, dots, _ and -";

/** The name under which a job's only input is known. */
export const MAIN_INPUT = "input";
/** The name under which `output` is known beside the named outputs. */
export const MAIN_OUTPUT = "output";

export function inputsOf(job: JobDeclaration): Readonly<Record<string, Input>> {
  return job.input ? { [MAIN_INPUT]: job.input } : (job.inputs ?? {});
}

export function outputsOf(job: JobDeclaration): Readonly<Record<string, Output>> {
  return { [MAIN_OUTPUT]: job.output, ...job.outputs };
}

/** The environment variables that the job reads, whose values are secrets. */
export function envNamesOf(job: Pick<JobDeclaration, "env">): string[] {
  return Object.keys(job.env?.shape ?? {});
}

export function stageOptionsOf(job: Pick<JobDeclaration, "map" | "reduce">, stage: "map" | "reduce"): StageOptions {
  const options = job[stage];
  return typeof options === "object" ? options : {};
}

const DEFAULT_TIMEOUT = "10m";

/** In milliseconds, for a declaration that has been checked. */
export function timeoutOf({ timeout = DEFAULT_TIMEOUT }: Pick<StageOptions, "timeout">): number {
  return millisecondsIn(timeout) as number;
}
