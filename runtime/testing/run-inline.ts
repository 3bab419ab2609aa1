import { randomUUID } from "node:crypto";
import { outputsOf } from "../../dsl/job.js";
import { type JobPlan, REJECTED_OUTPUT, type Task, type TaskResult, taskId, type WiredJob } from "../job/index.js";
import { chooseRanges } from "../plan/index.js";
import { executeTask } from "../task/index.js";

type StageFields<Kind> = Kind extends Task ? Omit<Kind, keyof Omit<Task, "stage">> : never;

export interface InlineOptions {
  /** Gives each attempt the job's modules afresh. */
  readonly load?: () => Promise<WiredJob>;
  /** Runs each task twice, and keeps the second result. */
  readonly retried?: boolean;
}

/**
 * Runs a plan's tasks one after another in this process, with no commit.
 * Every file goes into `folder`; a `StagedFile`'s token is its path. Returns the results of the maps, then the reducers.
 */
export async function runInline(
  job: WiredJob,
  plan: JobPlan,
  folder: string,
  options: InlineOptions = {},
): Promise<TaskResult[]> {
  const { settings } = plan;
  const names = [...Object.keys(outputsOf(job.declaration)), REJECTED_OUTPUT];
  const outputs = Object.fromEntries(names.map((name) => [name, { staging: folder }]));
  const jobId = randomUUID();
  const shared = { settings, outputs, dataFolder: folder, scratchFolder: folder };
  const runStage = async (tasks: readonly StageFields<Task>[]): Promise<TaskResult[]> => {
    const results: TaskResult[] = [];
    for (const [index, task] of tasks.entries()) {
      const hooks = { jobId, signal: new AbortController().signal, progress() {} };
      for (const attempt of options.retried ? [1, 2] : [1]) {
        const own = (await options.load?.()) ?? job;
        const attemptId = `${taskId(task.stage, index)}-${attempt}`;
        results[index] = await executeTask(own, { ...task, ...shared, index, attempt, attemptId }, hooks);
      }
    }
    return results;
  };
  const samples = await runStage(plan.samples.map((assignment) => ({ stage: "sample", ...assignment })));
  const ranges = chooseRanges(
    samples.map(({ sample }) => sample ?? []),
    settings.reducers,
  );
  const maps = await runStage(plan.maps.map((assignment) => ({ stage: "map", ranges, ...assignment })));
  const mapOutputs = maps.map(({ mapOutput }) => mapOutput ?? null);
  return [
    ...maps,
    ...(await runStage(Array.from({ length: settings.reducers }, () => ({ stage: "reduce", mapOutputs })))),
  ];
}
