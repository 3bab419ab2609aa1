import { envNamesOf } from "../../dsl/job.js";
import { hideVariables } from "../base/index.js";
import type { WiredJob } from "../job/index.js";
import type { Work } from "../pool/index.js";
import { executeTask } from "./execute-task.js";

/** Does one piece of a pool's work in this process. `jobs` are those of the bundle. */
export async function performWork(
  jobs: readonly WiredJob[],
  work: Work,
  hooks: Parameters<typeof executeTask>[2],
): Promise<unknown> {
  const job = jobs[work.job ?? 0];
  hideVariables(envNamesOf(job.declaration));
  if ("sink" in work) return (await import("./call-sink.js")).callSink(job, work.sink);
  hooks.progress({ fraction: 0 });
  const { task } = work;
  if (task.stage === "deliver") return (await import("./delivery-task.js")).runDeliveryTask(jobs, task, hooks);
  return executeTask(job, task, hooks);
}
