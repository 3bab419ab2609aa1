/** A task that is cached writes to the work directory. Its output gets copies, which a user may change without harm. */

import { randomUUID } from "node:crypto";
import { rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { childOf, eachLimited, isLocal, nameOf } from "../../base/index.js";
import type { StagedFile, Task, TaskResult } from "../../job/index.js";
import { copyFile, storageFor } from "../../storage/index.js";

const COPIES_AT_ONCE = 4;

/** Moves the files that belong in output folders from the step's `data/` into their staging folders. */
export async function stageOutputs(result: TaskResult, outputs: Task["outputs"]): Promise<TaskResult> {
  const stage = async (file: StagedFile): Promise<StagedFile> => {
    const { staging, folder } = outputs[file.output];
    if (folder === undefined) return file;
    const staged = childOf(staging, nameOf(file.token));
    const local = isLocal(staged)
      ? staged
      : isLocal(file.token)
        ? file.token
        : join(tmpdir(), `millrace-${randomUUID()}`);
    try {
      if (local !== file.token) await copyFile(file.token, local, file.bytes);
      const token = await (await storageFor(staged)).stage(local, staged, childOf(folder, file.name));
      await (await storageFor(file.token)).remove(file.token);
      return { ...file, token };
    } finally {
      if (local !== staged) await rm(local, { force: true });
    }
  };
  return { ...result, files: await eachLimited(result.files, stage, COPIES_AT_ONCE) };
}
