/** What `millrace build` does, without its printing. */
import { dirname, join, resolve, sep } from "node:path";
import { findUp, isWithin, replaceFile, shownPath, UsageError } from "../base/index.js";
import { loadBundle } from "../job/index.js";
import { checkPipeline } from "../pipeline/index.js";
import { BUNDLES_FOLDER, builtPath, builtText } from "./built-bundle.js";
import { buildBundle } from "./compile-bundle.js";
import type { JobFolder } from "./folders.js";
import { compilerOptionsAt } from "./tsconfig.js";

/** Writes a bundle for each, named as it names itself, and returns their paths. Writes none unless all can be built. */
export async function buildBundles(folders: readonly JobFolder[], outDir?: string): Promise<string[]> {
  // A pipeline's bundle holds the jobs in its folder.
  const isStep = (folder: JobFolder) =>
    folders.some((other) => other !== folder && other.kind === "pipeline" && isWithin(folder.path, other.path));
  const built = new Map<string, { source: string; text: string }>();
  for (const folder of folders.filter((one) => !isStep(one))) {
    const { bundle, inputs } = await buildBundle(folder, {});
    const { pipeline, jobs } = await loadBundle(bundle);
    const { name } = folder.kind === "pipeline" ? checkPipeline(pipeline) : jobs[0].declaration;
    const path = builtPath(resolve(outDir ?? defaultOutDir(folder.path)), name);
    const source = shownPath(join(folder.path, folder.file));
    const other = built.get(path)?.source;
    if (other) throw new UsageError(`${other} and ${source} both have the name "${name}". Rename one of them.`);
    const own = inputs.filter((file) => !file.split(sep).some((part) => ["node_modules", "generated"].includes(part)));
    built.set(path, { source, text: builtText(bundle, path, own) });
  }
  for (const [path, { text }] of built) replaceFile(path, text);
  return [...built.keys()];
}

/** Above the code that tsc makes of the job, which is where `run` looks. */
function defaultOutDir(folder: string): string {
  const { outDir, noEmit } = compilerOptionsAt(folder);
  const project = dirname(findUp(folder, "package.json") ?? resolve("package.json"));
  return join(outDir === undefined || noEmit ? project : outDir, BUNDLES_FOLDER);
}
