import { outputsOf } from "../../dsl/job.js";
import type { WiredJob } from "../codec/wiring.js";
import { executeTask } from "../tasks/execute-task.js";
import { chooseRanges } from "../tasks/ranges.js";
import { type JobPlan, REJECTED_OUTPUT, type Task, type TaskResult, taskId } from "../tasks/task.js";

type StageFields<Kind> = Kind extends Task ? Omit<Kind, keyof Omit<Task, "stage">> : never;

/**
 * Runs a plan's tasks one after another in this process, with no retries and no commit.
 * Every file goes into `folder`; a `StagedFile`'s token is its path. Returns the results of the maps, then the reducers.
 */
export async function runInline(job: WiredJob, plan: JobPlan, folder: string): Promise<TaskResult[]> {
  const { settings } = plan;
  const names = [...Object.keys(outputsOf(job.declaration)), REJECTED_OUTPUT];
  const outputs = Object.fromEntries(names.map((name) => [name, { staging: folder }]));
  const shared = { settings, outputs, attempt: 1, dataFolder: folder, scratchFolder: folder };
  const runStage = async (tasks: readonly StageFields<Task>[]): Promise<TaskResult[]> => {
    const results: TaskResult[] = [];
    for (const [index, task] of tasks.entries()) {
      const hooks = { signal: new AbortController().signal, progress() {} };
      results.push(await executeTask(job, { ...task, ...shared, index, attemptId: taskId(task.stage, index) }, hooks));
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
