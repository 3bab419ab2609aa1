/** A pipeline's own task: rewrites files of a step in their declared format, under the names that the job gave them. */

import { appendFileSync } from "node:fs";
import { addToCounter, BadRecordError, type Counters, eachLimited, MillraceError, showValue } from "../base/index.js";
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
import { openWriter, type Part, type WriterContext } from "./outputs/output-writer.js";
import { PartMemory } from "./outputs/part-file.js";
import { StagingArea, type WrittenFile } from "./outputs/staging.js";

type Write = (split: DeliverySplit) => Promise<WrittenFile[]>;

export async function runDeliveryTask(
  jobs: readonly WiredJob[],
  task: DeliveryTask,
  hooks: TaskHooks,
): Promise<TaskResult> {
  const { input: output, splits, from, prefix = "" } = task;
  const counters: Counters = {};
  const staged: StagedFile[][] = [];
  const area = new StagingArea(task, output);
  const moved = (): void => hooks.progress({ fraction: staged.length / splits.length });
  const count = (counter: string, by?: number): void => addToCounter(counters, counter, by);
  const write = from ? await rewriter(jobs[from.job], from, task, { area, count, moved }) : copier(area, moved);
  const stage = (file: WrittenFile) => area.stage({ ...file, name: prefix + file.name }).finally(moved);
  for (const split of splits) staged.push(await eachLimited(await write(split), stage));
  const files = staged.flat();
  if (from) for (const { bytes } of files) count("BYTES_WRITTEN", bytes);
  return { counters, files };
}

async function rewriter(
  job: WiredJob,
  from: NonNullable<Delivery["from"]>,
  { settings }: DeliveryTask,
  ctx: Pick<WriterContext, "area" | "count" | "moved">,
): Promise<Write> {
  const output = (await outputFormatsOf(job, settings))[from.output];
  const memory = new PartMemory(settings.taskMemory / 4, new Fuse());
  const writer = await openWriter(output, { ...ctx, memory, params: paramsOf(job, from.params) });
  const emit = (part: Part, key: unknown, value: unknown): void => {
    try {
      part.emit(key, value);
    } catch (error) {
      if (!(error instanceof BadRecordError)) throw error;
      const pair = showValue([key, value]);
      throw new MillraceError(`The job "${job.declaration.name}" cannot write ${pair} to its output: ${error.message}`);
    }
  };
  return async ({ path, length, name }) => {
    const part = writer.openPart();
    try {
      for await (const block of length > 0 ? readDatasetFile(job, from.output, path, length) : []) {
        for (const [key, value] of block) emit(part, key, value);
        ctx.moved();
      }
      return part.close(name);
    } finally {
      writer.dispose();
    }
  };
}

function copier(area: StagingArea, moved: () => void): Write {
  return async ({ path: stored, length, name, records = 0 }) => {
    const path = area.newFile() as string;
    for await (const chunk of readChunks({ path: stored, size: length } as StoredFile)) {
      appendFileSync(path, chunk);
      moved();
    }
    return [{ path, name, bytes: length, records }];
  };
}
