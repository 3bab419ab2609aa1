import { randomUUID } from "node:crypto";
import { outputsOf } from "../../dsl/job.js";
import { type JobPlan, REJECTED_OUTPUT, type TaskResult, taskCountOf, taskId, type WiredJob } from "../job/index.js";
import { executeTask, sealFor, taskFor } from "../task/index.js";

export interface InlineOptions {
  /** Gives each attempt the job's modules afresh. */
  readonly load?: () => Promise<WiredJob>;
  /** Runs each task twice, and keeps the second result. */
  readonly retried?: boolean;
}

/**
 * Runs a plan's tasks one after another in this process, with no commit.
 * Every file goes into `folder`; a `StagedFile`'s token is its path. Returns the results of all stages but a sample.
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
  const results = new Map<string, TaskResult[]>();
  for (const stage of plan.stages) {
    const seal = sealFor(plan, stage, (id) => results.get(id) ?? []);
    const won: TaskResult[] = [];
    for (let index = 0; index < taskCountOf(stage, seal); index++) {
      for (const attempt of options.retried ? [1, 2] : [1]) {
        const attemptId = `${taskId(stage.id, index)}-${attempt}`;
        const task = taskFor(stage, seal, { ...shared, index, attempt, attemptId });
        const hooks = { jobId, signal: new AbortController().signal, progress() {} };
        won[index] = await executeTask((await options.load?.()) ?? job, task, hooks);
      }
    }
    results.set(stage.id, won);
  }
  return plan.stages.flatMap(({ id, sink }) => (sink === "ranges" ? [] : (results.get(id) ?? [])));
}
