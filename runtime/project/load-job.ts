/** Reads a declaration from its source. */

import { basename, dirname, join, relative, sep } from "node:path";
import { DeclarationError } from "../../dsl/declaration-error.js";
import { isFlow } from "../../dsl/flow/read-flow.js";
import type { JobDeclaration } from "../../dsl/job.js";
import { fingerprintOf, modelOf, paramsModelOf } from "../../dsl/job-model.js";
import type { JobModel, SchemaModel } from "../../dsl/model.js";
import { MillraceError, messageOf, readIfPresent, requireCached, shownPath, UsageError } from "../base/index.js";
import { importLinked, isSwitchedOff } from "../job/index.js";
import { type Place, workDirOf } from "../plan/index.js";
import { compile } from "./compile.js";
import { declaresJob, generatedFolderOf, isLone, JOB_FILE, type JobFolder, PIPELINE_FILE } from "./folders.js";

export interface LoadedJob {
  readonly folder: string;
  /** The folder of its generated code. */
  readonly generated: string;
  /** For a lone flow, whose generated code is not the user's to keep. */
  readonly workDir?: string;
  readonly declaration: JobDeclaration;
  readonly model: JobModel;
  readonly fingerprint: string;
  /** A flow's generated files, by name. They depend on its functions' text, which no fingerprint covers. */
  readonly flowFiles?: ReadonlyMap<string, string>;
}

export async function loadGenerator(): Promise<typeof import("../../generator/index.js")> {
  const generator = await import("../../generator/index.js");
  generator.requireWith((name) => requireCached(name, import.meta.url));
  return generator;
}

/** Line ends that git has changed are changed back. */
export function readGenerated(path: string): string | undefined {
  return readIfPresent(path)?.replaceAll("\r\n", "\n");
}

/** `file` is a job.ts, or a flow's file. Without `prunes`, a flow reads every field of its inputs. */
export function loadJob(file: string, place: Place = {}, prunes = !isSwitchedOff("prune")): Promise<LoadedJob> {
  const [folder, name, generated] = [dirname(file), basename(file), generatedFolderOf(file, place)];
  return loadDeclaration(folder, name, async (declared) => {
    if (name === JOB_FILE) {
      const model = modelOf(declared);
      return { folder, generated, declaration: declared as JobDeclaration, model, fingerprint: fingerprintOf(model) };
    }
    if (!isFlow(declared)) throw new DeclarationError("It must end with `export default defineFlow({ … })`.");
    const optimisations = { prunes, regroups: !isSwitchedOff("regroup") };
    const { declaration, model, files } = (await loadGenerator()).compileFlow(declared, optimisations);
    const flowFiles = files(relative(generated, file).replaceAll(sep, "/"), (one) =>
      readGenerated(join(generated, one)),
    );
    const workDir = isLone(file) ? workDirOf(place) : undefined;
    return { folder, generated, workDir, declaration, model, fingerprint: fingerprintOf(model), flowFiles };
  });
}

export function loadPipelineParams(folder: string): Promise<SchemaModel | undefined> {
  return loadDeclaration(folder, PIPELINE_FILE, paramsModelOf);
}

/** Evaluates a file, and gives its default export to `read`. An error from either is reported with the file's name. */
async function loadDeclaration<Result>(
  folder: string,
  name: string,
  read: (exported: unknown) => Result | Promise<Result>,
): Promise<Result> {
  const file = join(folder, name);
  const entry = `import * as declared from ${JSON.stringify(`./${name}`)}; export default { ...declared };`;
  const { code, inputs, packages } = await compile(folder, entry, { external: "all" });
  if (name !== PIPELINE_FILE && inputs.some((path) => dirname(path) === join(folder, "generated"))) {
    throw new UsageError(
      `${shownPath(file)} imports from generated/, which is made from it. Import only types, or nothing.`,
    );
  }
  try {
    const modules = await importLinked<{ default: unknown }>(code, folder, packages);
    return await read((await modules.instantiate()).default);
  } catch (error) {
    const isOurs = error instanceof DeclarationError || error instanceof MillraceError;
    // Of our own errors, only those from a flow's build come from a line, and an operator's names it already.
    const hasNoLine = isOurs && ([JOB_FILE, PIPELINE_FILE].includes(name) || error.message.includes(` at ${name}:`));
    const afterFile = hasNoLine ? "" : (String((error as Error)?.stack).split(file)[1] ?? "");
    const line = /^:\d+:\d+/.exec(afterFile)?.[0] ?? "";
    throw new UsageError(`${shownPath(file)}${line}: ${messageOf(error)}`, { cause: error });
  }
}

/** The file of a job or a flow; for a pipeline, each such file that it imports. */
export async function findJobFiles({ path, file, kind }: JobFolder): Promise<string[]> {
  if (kind === "job") return [join(path, file)];
  const { inputs } = await compile(path, `export { default } from "./${PIPELINE_FILE}";`, { external: "all" });
  return inputs.filter((input) => declaresJob(input) && !input.includes(`${sep}node_modules${sep}`, path.length));
}
