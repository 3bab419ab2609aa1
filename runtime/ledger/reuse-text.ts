/** How the command and the dashboard say what a run has reused, and why the rest ran. */
import type { RunSummary, StageReport } from "./report.js";

/** Why a task or a step ran. */
export const NOT_REUSED = {
  first: "the cache knows no earlier run of it",
  engine: "Millrace or Node has changed",
  code: "its code or a package has changed",
  variables: "an environment variable that its code reads has changed",
  params: "its parameters have changed",
  options: "an option, its output's format, its partitions or the time zone has changed",
  side: "a side input has changed",
  ranges: "its sampled ranges have changed",
  files: "input files are new or have changed",
  remade: "what it reads was made again",
  index: "it reads ctx.task, and its number has changed",
  gone: "it had not finished, or has left the cache (see --cache-size)",
  lost: "its earlier result was lost",
  unfinished: "it had not finished",
  asked: "it is given other inputs or parameters",
  discarded: "its output had been discarded",
  env: "it declares env, which has no version",
  custom: "it has a custom format, which has no version",
  unversioned: "it reads a table or a file that has no version",
  tainted: "it reads a result that has no version",
} as const;

/** A row for each step of a pipeline, or else each stage. None unless reuse was asked for. */
export function reuseRows({ steps, stages }: Pick<RunSummary, "stages"> & { steps?: readonly Named[] }): string[][] {
  const parts = steps ?? stages.map((stage) => ({ name: stage.flow?.id ?? stage.name, stages: [stage] }));
  return parts.flatMap(({ name, stages }) => {
    const text = describeReuse(stages);
    return text ? [[name, text]] : [];
  });
}

interface Named {
  readonly name: string;
  readonly stages: readonly StageReport[];
}

/** Such as `reused 99 of 100 tasks: input files are new or have changed`. It gives the earliest stage's reasons. */
export function describeReuse(stages: readonly StageReport[]): string | undefined {
  if (!stages.some(({ reuse }) => reuse)) return undefined;
  const tasks = stages.reduce((total, stage) => total + stage.tasks, 0);
  const reused = stages.reduce((total, { reuse }) => total + (reuse?.tasks ?? 0), 0);
  const reasons = stages.find(({ reuse }) => reuse?.reasons.length)?.reuse?.reasons;
  return `reused ${reused} of ${tasks} ${tasks === 1 ? "task" : "tasks"}${reasons ? `: ${reasons.join("; ")}` : ""}`;
}
