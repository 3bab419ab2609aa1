import { MAIN_OUTPUT, type ShuffleDeclaration } from "../../dsl/job.js";
import { type Counters, childOf } from "../base/index.js";
import type { MapTask, TaskResult, WiredShuffle } from "../job/index.js";
import { openMapSide, shuffleBytesOf, type Workspace } from "../shuffle/index.js";
import { storageFor } from "../storage/index.js";
import { addLine } from "./calls/failures.js";
import type { Target } from "./calls/target.js";
import { SplitMapper, shufflePairs } from "./map-splits.js";
import type { TaskScope } from "./task-scope.js";

export async function runMapTask(scope: TaskScope<MapTask>, workspace: Workspace): Promise<TaskResult> {
  if (scope.job.shuffle) return mapToShuffle(scope, scope.job.shuffle, workspace);
  const part = scope.outputs.fileOf(MAIN_OUTPUT);
  const read = await mapSplits(scope, part);
  return scope.finish({ ...read, MAP_OUTPUT_RECORDS: part.records });
}

async function mapToShuffle(
  scope: TaskScope<MapTask>,
  shuffle: WiredShuffle,
  workspace: Workspace,
): Promise<TaskResult> {
  const { task, scratch, fuse } = scope;
  const { collector, partitions, counters } = openMapSide({
    declaration: scope.job.declaration.shuffle as ShuffleDeclaration,
    shuffle,
    reducers: task.settings.reducers,
    ranges: task.ranges,
    params: scope.setupContext.params,
    budget: shuffleBytesOf(task.settings.taskMemory),
    workspace,
    scratch,
    fuse,
  });
  const read = await mapSplits(scope, Object.assign(collector, { pairs: shufflePairs(scope.job) }));
  collector.flush();
  const mapOutput = partitions.recordCount > 0 ? childOf(task.dataFolder, task.attemptId) : undefined;
  let written = 0;
  function* chunks(): Generator<Uint8Array> {
    for (const chunk of partitions.file()) {
      written += chunk.length;
      scope.moved();
      yield chunk;
    }
  }
  if (mapOutput) await (await storageFor(mapOutput)).write(mapOutput, chunks());
  return { ...(await scope.finish({ ...read, ...counters(), MAP_OUTPUT_MATERIALIZED_BYTES: written })), mapOutput };
}

async function mapSplits(scope: TaskScope<MapTask>, target: Target): Promise<Counters> {
  const { splits, settings } = scope.task;
  const limit = settings.recordLimit ?? Infinity;
  const mapper = await SplitMapper.open(scope, target);
  try {
    for (const split of splits) if (mapper.records < limit) await mapper.map(split, limit - mapper.records);
    await mapper.runner.cleanUp();
  } catch (error) {
    await addLine(error, (path, offset) => mapper.lineAt(path, offset));
    throw error;
  }
  return { MAP_INPUT_RECORDS: mapper.records, BYTES_READ: mapper.bytes, ...mapper.fieldCounters() };
}
