/** A pipeline's own task: rewrites files of a step in their declared format, under the names that the job gave them. */

import { appendFileSync } from "node:fs";
import { addToCounter, BadRecordError, type Counters, MillraceError, showValue } from "../base/index.js";
import { readChunks, type StoredFile } from "../formats/index.js";
import {
  type Delivery,
  type DeliverySplit,
  type DeliveryTask,
  outputFormatsOf,
  paramsOf,
  readDatasetFile,
  type StagedFile,
  type TaskHooks,
  type TaskResult,
  type WiredJob,
} from "../job/index.js";
import { Fuse } from "../shuffle/index.js";
import { ANY_PAIRS } from "./calls/target.js";
import { PartFile, PartMemory } from "./outputs/part-file.js";
import { localPathOf, stageFile } from "./outputs/staging.js";

type Written = Pick<StagedFile, "name" | "bytes" | "records">;
type Write = (split: DeliverySplit, path: string) => Promise<Written>;

export async function runDeliveryTask(
  jobs: readonly WiredJob[],
  task: DeliveryTask,
  hooks: TaskHooks,
): Promise<TaskResult> {
  const { input: output, splits, from } = task;
  const counters: Counters = {};
  const files: StagedFile[] = [];
  const moved = (): void => hooks.progress({ fraction: files.length / splits.length });
  const count = (counter: string, by?: number): void => addToCounter(counters, counter, by);
  const write = from ? await rewriter(jobs[from.job], from, task, count, moved) : copier(moved);
  for (const split of splits) {
    const stagedName = `${task.attemptId}-${files.length}`;
    const path = localPathOf(task, output, stagedName) as string;
    const written = await write(split, path);
    files.push({ ...written, output, token: await stageFile(task.outputs[output], stagedName, path, written.name) });
    if (from) count("BYTES_WRITTEN", written.bytes);
  }
  return { counters, files };
}

async function rewriter(
  job: WiredJob,
  from: NonNullable<Delivery["from"]>,
  { settings }: DeliveryTask,
  count: (counter: string, by?: number) => void,
  moved: () => void,
): Promise<Write> {
  const { format, options, key, value } = (await outputFormatsOf(job, settings))[from.output];
  const parts = await format.prepare(options, { key, value, params: paramsOf(job, from.params), count });
  const memory = new PartMemory(settings.taskMemory / 4, new Fuse());
  const emit = (file: PartFile, key: unknown, value: unknown): void => {
    try {
      file.emit(key, value);
    } catch (error) {
      if (!(error instanceof BadRecordError)) throw error;
      const pair = showValue([key, value]);
      throw new MillraceError(`The job "${job.declaration.name}" cannot write ${pair} to its output: ${error.message}`);
    }
  };
  return async ({ path: stored, length, name }, path) => {
    const file = new PartFile(parts, path, memory, ANY_PAIRS);
    for await (const block of length > 0 ? readDatasetFile(job, from.output, stored, length) : []) {
      for (const [key, value] of block) emit(file, key, value);
      moved();
    }
    file.close();
    return { name: name + (parts.extension ?? ""), bytes: file.bytes, records: file.records };
  };
}

function copier(moved: () => void): Write {
  return async ({ path: stored, length, name, records = 0 }, path) => {
    for await (const chunk of readChunks({ path: stored, size: length } as StoredFile)) {
      appendFileSync(path, chunk);
      moved();
    }
    return { name, bytes: length, records };
  };
}
