/** Reads a declaration from its source. */
import { basename, dirname, join, sep } from "node:path";
import { DeclarationError } from "../../dsl/declaration-error.js";
import type { JobDeclaration } from "../../dsl/job.js";
import { fingerprintOf, type JobModel, modelOf } from "../../dsl/job-model.js";
import { MillraceError, messageOf, shownPath, UsageError } from "../base/index.js";
import { importLinked } from "../job/index.js";
import { compile } from "./compile.js";
import { JOB_FILE, type JobFolder, PIPELINE_FILE } from "./folders.js";

export interface LoadedJob {
  readonly folder: string;
  readonly declaration: JobDeclaration;
  readonly model: JobModel;
  readonly fingerprint: string;
}

export async function loadJob(folder: string): Promise<LoadedJob> {
  const file = join(folder, JOB_FILE);
  const entry = `import * as job from "./${JOB_FILE}"; export default { ...job };`;
  const { code, inputs, packages } = await compile(folder, entry, { external: "all" });
  if (inputs.some((path) => dirname(path) === join(folder, "generated"))) {
    throw new UsageError(
      `${shownPath(file)} imports from generated/, which is made from it. Import only types, or nothing.`,
    );
  }
  try {
    const modules = await importLinked<{ default: JobDeclaration }>(code, folder, packages);
    const declaration = (await modules.instantiate()).default;
    const model = modelOf(declaration);
    return { folder, declaration, model, fingerprint: fingerprintOf(model) };
  } catch (error) {
    const isOurs = error instanceof DeclarationError || error instanceof MillraceError;
    const line = isOurs
      ? ""
      : (String((error as Error)?.stack)
          .split(file)[1]
          ?.match(/^:\d+:\d+/)?.[0] ?? "");
    throw new UsageError(`${shownPath(file)}${line}: ${messageOf(error)}`, { cause: error });
  }
}

/** The folder itself for a job; for a pipeline, the folder of each job.ts that it imports. */
export async function jobFoldersOf({ path, kind }: JobFolder): Promise<string[]> {
  if (kind === "job") return [path];
  const { inputs } = await compile(path, `export { default } from "./${PIPELINE_FILE}";`, { external: "all" });
  return inputs
    .filter((input) => basename(input) === JOB_FILE && !input.includes(`${sep}node_modules${sep}`, path.length))
    .map(dirname);
}
