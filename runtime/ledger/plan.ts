/** Everything that is fixed when a run is submitted. It is stored as JSON, and holds no secret. */
import { sha256 } from "../base/index.js";
import { type Counters, type JobPlan, REJECTED_OUTPUT, type Task } from "../job/index.js";
import type { JobOptions } from "../plan/index.js";
import type { ProcessProfile } from "../pool/index.js";
import type { AttemptReport, StepReport, TaskFailure } from "./report.js";

/** The version of everything stored in the work directory. */
export const WORK_FORMAT = 1;

export type StageName = Task["stage"];

export interface StagePolicy {
  readonly attempts: number;
  readonly timeoutMs: number;
  /** Absent where it depends on whether the function turns out to be asynchronous. */
  readonly speculate?: boolean;
  readonly maxTasks?: number;
}

export interface StoredBundle {
  readonly hash: string;
  /** In the work directory. */
  readonly path: string;
  /** Which of a pipeline bundle's `jobs` to run. */
  readonly job?: number;
}

/** A folder that files appear in, or a target that the output's format loads at commit. */
export type Destination = { readonly folder: string } | { readonly target: string; readonly replaces?: boolean };

export type Overwrite = "nothing" | "all" | "folders";

type Paths = Readonly<Record<string, readonly string[]>>;

export interface PipelinePlan {
  readonly inputs: Paths;
  readonly side: Paths;
  readonly outputs: Paths;
  /** What every step inherits. */
  readonly options: JobOptions;
  readonly slots: number;
  readonly timeoutMs: number;
  /** Where the function's relative paths start. */
  readonly cwd: string;
  readonly jobFolder?: string;
  /** Built-in formats that replace the declared ones of the returned step's outputs. */
  readonly outputFormats?: Readonly<Record<string, string>>;
  /** Present once the function has returned. The plan's maps then deliver its output. */
  readonly result?: PipelineResult;
}

export interface PipelineResult {
  readonly steps: readonly StepReport[];
  readonly counters: Counters;
  readonly notes: readonly string[];
  readonly attempts: readonly AttemptReport[];
  readonly failures: readonly TaskFailure[];
}

export interface RunPlan extends JobPlan {
  readonly format: typeof WORK_FORMAT;
  readonly id: string;
  /** Tells this run from any other that has had its id. */
  readonly nonce: string;
  readonly job: string;
  readonly pipeline?: PipelinePlan;
  /** For a step of a pipeline: what its tasks' logs are named after, and the pipeline's folder for them. */
  readonly step?: { readonly label: string; readonly logs: string };
  /** Runs of one group may share task processes. A run that shares with none has its nonce here. */
  readonly group: string;
  readonly submittedAt: number;
  /** Millrace's own. */
  readonly version: string;
  readonly bundle: StoredBundle;
  readonly fleet: boolean;
  readonly profile: ProcessProfile;
  readonly policies: Readonly<Record<StageName, StagePolicy>>;
  readonly inputs: readonly string[];
  /** Keyed as `Task.outputs`. */
  readonly destinations: Readonly<Record<string, Destination>>;
  readonly overwrite: Overwrite;
  /** The patterns of `--replace`, within the output folder. `overwrite` is then "folders". */
  readonly replace?: readonly string[];
  /** Whether a run with no input may replace records. */
  readonly allowEmpty?: boolean;
  /** The output folders that did not exist. A run that leaves one empty removes it. */
  readonly newFolders: readonly string[];
  /** The names of the variables in the job's `env`. */
  readonly envNames?: readonly string[];
  /** The environment variables that stand for URLs with passwords, each with its URL, redacted. */
  readonly secrets: Readonly<Record<string, string>>;
}

/** The distinct output folders, each before those inside it. */
export function foldersOf(plan: Pick<RunPlan, "destinations">): string[] {
  const folders = Object.values(plan.destinations).flatMap((place) => ("folder" in place ? [place.folder] : []));
  return [...new Set(folders)].sort();
}

/** True for a pipeline whose function has yet to return. */
export function awaitsSteps({ pipeline }: RunPlan): boolean {
  return pipeline !== undefined && pipeline.result === undefined;
}

/** In the order in which they run. */
export function stagesOf(plan: JobPlan): StageName[] {
  return (["sample", "map", "reduce"] as const).filter((name) => name === "map" || tasksIn(plan, name) > 0);
}

export function tasksIn(plan: JobPlan, stage: StageName): number {
  return { sample: plan.samples.length, map: plan.maps.length, reduce: plan.settings.reducers }[stage];
}

/** Runs that share an output folder each have their own files in `_rejected/`, in the order of their times. */
export function rejectedPrefixOf({
  overwrite,
  submittedAt,
  nonce,
}: Pick<RunPlan, "overwrite" | "submittedAt" | "nonce">): string {
  return overwrite === "folders" ? `${timeOf(submittedAt)}-${nonce.slice(0, 6)}-` : "";
}

/** Such as `20270102-193000`. */
export function timeOf(milliseconds: number): string {
  return new Date(milliseconds)
    .toISOString()
    .replace(/[-:]|\..*/g, "")
    .replace("T", "-");
}

/** See `RunReport.purpose`. Runs that add to a folder or a table are told apart by what they read. */
export function purposeOf({ job, destinations, overwrite, replace, inputs, settings }: RunPlan): string {
  const places = Object.entries(destinations).filter(([name]) => name !== REJECTED_OUTPUT);
  const ownsAll = places.length > 0 && places.every(([, place]) => "folder" in place) && overwrite !== "folders";
  const part = ownsAll ? [] : (replace ?? [inputs, settings.params]);
  return sha256(JSON.stringify([job, places, part])).slice(0, 16);
}
