import type { Emitter, Values } from "../../dsl/context.js";
import { MAIN_OUTPUT } from "../../dsl/job.js";
import type { ByteBuffer } from "../codec/index.js";
import type { ReduceTask, TaskResult, WiredShuffle, WiredStage } from "../job/index.js";
import { fetchPartition, Groups, HotKeys, Sorter, shuffleBytesOf, type Workspace } from "../shuffle/index.js";
import { CallRunner } from "./calls/call-runner.js";
import { GroupFeed } from "./group-feed.js";
import type { TaskScope } from "./task-scope.js";

/** The part of a reducer's progress that fetching stands for. */
const FETCH_PROGRESS = 1 / 3;

const IDENTITY: WiredStage = {
  run(key, values, ctx) {
    for (const value of values as Values<unknown, unknown>) (ctx as Emitter<unknown, unknown>).emit(key, value);
  },
};

/** With `groupBy`, the key that a reducer gets is only a part of each value's own. */
export const GROUPED_IDENTITY: WiredStage = {
  run(_key, values, ctx) {
    for (const [key, value] of (values as Values<unknown, unknown>).entries())
      (ctx as Emitter<unknown, unknown>).emit(key, value);
  },
};

export async function runReduceTask(scope: TaskScope<ReduceTask>, workspace: Workspace): Promise<TaskResult> {
  const { job, task, fuse } = scope;
  const sorter = new Sorter(workspace, shuffleBytesOf(task.settings.taskMemory), scope.scratch, () => scope.moved());
  const shuffleBytes = await fetchPartition(task.mapOutputs, task.index, sorter, (maps) => {
    scope.signal.throwIfAborted();
    scope.moved((FETCH_PROGRESS * maps) / task.mapOutputs.length);
  });

  const sorted = sorter.sorted();
  const next = (into: ByteBuffer): boolean => {
    scope.moved(FETCH_PROGRESS + ((1 - FETCH_PROGRESS) * groups.records) / (sorter.records || 1));
    return fuse.guard(() => sorted.next(into));
  };
  const hotKeys = new HotKeys();
  const groups: Groups = new Groups({ next }, job.shuffle as WiredShuffle, hotKeys);
  const part = scope.outputs.fileOf(MAIN_OUTPUT);
  const reducer = job.reducer ?? (job.declaration.shuffle?.groupBy ? GROUPED_IDENTITY : IDENTITY);
  const runner = new CallRunner(scope, "reduce", reducer, part);
  await runner.setUp();
  await runner.consume(new GroupFeed(groups, runner.concurrency > 1));
  await runner.cleanUp();

  const result = await scope.finish({
    SHUFFLED_MAPS: task.mapOutputs.length,
    REDUCE_SHUFFLE_BYTES: shuffleBytes,
    REDUCE_INPUT_GROUPS: groups.count,
    REDUCE_INPUT_RECORDS: sorter.records,
    REDUCE_OUTPUT_RECORDS: part.records,
    SPILLED_RECORDS: sorter.spilledRecords,
  });
  return { ...result, hotKeys: hotKeys.largest };
}
