/** Reads a declaration from its source. */
import { basename, dirname, join, sep } from "node:path";
import { DeclarationError } from "../../dsl/declaration-error.js";
import type { JobDeclaration } from "../../dsl/job.js";
import { fingerprintOf, modelOf, paramsModelOf } from "../../dsl/job-model.js";
import type { JobModel, SchemaModel } from "../../dsl/model.js";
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

export function loadJob(folder: string): Promise<LoadedJob> {
  return loadDeclaration(folder, JOB_FILE, (declaration) => {
    const model = modelOf(declaration);
    return { folder, declaration: declaration as JobDeclaration, model, fingerprint: fingerprintOf(model) };
  });
}

export function loadPipelineParams(folder: string): Promise<SchemaModel | undefined> {
  return loadDeclaration(folder, PIPELINE_FILE, paramsModelOf);
}

/** Evaluates a file, and gives its default export to `read`. An error from either is reported with the file's name. */
async function loadDeclaration<Result>(
  folder: string,
  name: string,
  read: (exported: unknown) => Result,
): Promise<Result> {
  const file = join(folder, name);
  const entry = `import * as declared from "./${name}"; export default { ...declared };`;
  const { code, inputs, packages } = await compile(folder, entry, { external: "all" });
  if (name === JOB_FILE && inputs.some((path) => dirname(path) === join(folder, "generated"))) {
    throw new UsageError(
      `${shownPath(file)} imports from generated/, which is made from it. Import only types, or nothing.`,
    );
  }
  try {
    const modules = await importLinked<{ default: unknown }>(code, folder, packages);
    return read((await modules.instantiate()).default);
  } catch (error) {
    const isOurs = error instanceof DeclarationError || error instanceof MillraceError;
    const afterFile = isOurs ? "" : (String((error as Error)?.stack).split(file)[1] ?? "");
    const line = /^:\d+:\d+/.exec(afterFile)?.[0] ?? "";
    throw new UsageError(`${shownPath(file)}${line}: ${messageOf(error)}`, { cause: error });
  }
}

/** The folder itself for a job; for a pipeline, the folder of each job.ts that it imports. */
export async function findJobFolders({ path, kind }: JobFolder): Promise<string[]> {
  if (kind === "job") return [path];
  const { inputs } = await compile(path, `export { default } from "./${PIPELINE_FILE}";`, { external: "all" });
  return inputs
    .filter((input) => basename(input) === JOB_FILE && !input.includes(`${sep}node_modules${sep}`, path.length))
    .map(dirname);
}
