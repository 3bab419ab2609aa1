/** Keeps a job's generated/ folder and its scaffolds on disk. The generator is loaded only when it has work to do. */

import { existsSync } from "node:fs";
import { join } from "node:path";
import { createFile, isLocal, readIfPresent, replaceFile, saveCompiledCode } from "../base/index.js";
import { makeWorkDir } from "../plan/index.js";
import { type LoadedJob, loadGenerator, readGenerated } from "./load-job.js";
import { testOf } from "./test-scaffold.js";

const GENERATED_FILES = ["types.ts", "codecs.ts", "index.ts"];
export const TEST_FILE = "job.test.ts";

/** Judges by the fingerprint in each file's first line. */
export function isStale({ generated, fingerprint, flowFiles }: LoadedJob): boolean {
  const firstLineOf = (name: string) => readIfPresent(join(generated, name))?.split("\n", 1)[0];
  return flowFiles !== undefined || !GENERATED_FILES.every((name) => firstLineOf(name)?.includes(fingerprint));
}

/** The files whose text is not what the generator writes, with that text. */
export async function outdatedFiles({
  generated,
  model,
  flowFiles,
}: LoadedJob): Promise<[path: string, text: string][]> {
  return [...(flowFiles ?? (await loadGenerator()).generateFiles(model))]
    .map(([name, text]): [string, string] => [join(generated, name), text])
    .filter(([path, text]) => readGenerated(path) !== text);
}

/** Returns the paths that changed. */
export async function writeGenerated(job: LoadedJob): Promise<string[]> {
  const outdated = await outdatedFiles(job);
  if (job.workDir !== undefined && isLocal(job.workDir)) await makeWorkDir(job.workDir);
  for (const [path, text] of outdated) replaceFile(path, text);
  if (outdated.length > 0) saveCompiledCode("printing");
  return outdated.map(([path]) => path);
}

/** Creates the functions' files that are missing. A test comes only with the first of them, so a deleted one stays so. */
export async function writeScaffolds({ folder, model, flowFiles }: LoadedJob): Promise<string[]> {
  if (flowFiles) return [];
  const { scaffoldsOf } = await loadGenerator();
  const scaffolds = scaffoldsOf(model);
  const isMissing = (name: string) => !existsSync(join(folder, name));
  const test = isMissing("generated") && [...scaffolds.keys()].every(isMissing) && (await testOf(model, folder));
  if (test) scaffolds.set(TEST_FILE, () => test);
  return [...scaffolds]
    .filter(([name, text]) => isMissing(name) && createFile(join(folder, name), text()))
    .map(([name]) => join(folder, name));
}
