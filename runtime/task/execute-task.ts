import type { MapTask, ReduceTask, SampleTask, Task, TaskHooks, TaskResult, WiredJob } from "../job/index.js";
import { Workspace } from "../shuffle/index.js";
import { startWatching, stopWatching } from "./calls/pending-work.js";
import { runMapTask } from "./map-task.js";
import { runReduceTask } from "./reduce-task.js";
import { runSampleTask } from "./sample-task.js";
import { TaskScope } from "./task-scope.js";

/** The workspace of the last task that succeeded here. */
let idleWorkspace: Workspace | undefined;

/**
 * Runs one attempt in this process. It writes only to paths of its own, and publishes nothing.
 *
 * A `MillraceError` would happen again, and a `LostMapOutputError` names a map to run first. Anything else may pass.
 */
export async function executeTask(job: WiredJob, task: Task, hooks: TaskHooks): Promise<TaskResult> {
  const scope = await TaskScope.open(job, task, hooks);
  const workspace = idleWorkspace ?? new Workspace();
  idleWorkspace = undefined;
  startWatching();
  try {
    const result = await runStage(scope, workspace);
    idleWorkspace = workspace;
    return result;
  } catch (error) {
    scope.abort(error);
    throw error;
  } finally {
    stopWatching();
    scope.scratch.dispose();
  }
}

function runStage(scope: TaskScope, workspace: Workspace): Promise<TaskResult> {
  switch (scope.task.stage) {
    case "sample":
      return runSampleTask(scope as TaskScope<SampleTask>);
    case "map":
      return runMapTask(scope as TaskScope<MapTask>, workspace);
    default:
      return runReduceTask(scope as TaskScope<ReduceTask>, workspace);
  }
}
