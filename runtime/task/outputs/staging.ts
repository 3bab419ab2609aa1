/** Where a task writes a file, and how that file then gets into its output's staging folder. */
import { createReadStream, rmSync } from "node:fs";
import { childOf, isEnvReference, isLocal } from "../../base/index.js";
import type { OutputStaging, Task } from "../../job/index.js";
import { storageFor } from "../../storage/index.js";

/** Undefined when the output's records are discarded. */
export function localPathOf(task: Task, output: string, stagedName: string): string | undefined {
  const staging = task.stage === "sample" ? undefined : task.outputs[output]?.staging;
  return staging && childOf(isLocal(staging) && !isEnvReference(staging) ? staging : task.scratchFolder, stagedName);
}

/** `written` is what `localPathOf` gave, and `name` the file's path in the output. Resolves to its token. */
export async function stageFile(
  { staging, folder }: OutputStaging,
  stagedName: string,
  written: string,
  name: string,
): Promise<string> {
  const staged = childOf(staging, stagedName);
  const storage = await storageFor(staged);
  let token = staged;
  if (folder !== undefined) token = await storage.stage(written, staged, childOf(folder, name));
  else if (written !== staged) await storage.write(staged, createReadStream(written, { highWaterMark: 1 << 20 }));
  if (written !== staged) rmSync(written, { force: true });
  return token;
}
