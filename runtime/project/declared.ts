/** Leads from a job, a flow or a pipeline that a program has imported to the code that its tasks run. */
import { existsSync, readFileSync } from "node:fs";
import { basename } from "node:path";
import { fileURLToPath } from "node:url";
import { moduleDeclaring } from "../../dsl/declared-at.js";
import { digestOfGraph, isFlow, readFlow } from "../../dsl/flow/read-flow.js";
import { fingerprintOf, modelOf, paramsModelOf } from "../../dsl/job-model.js";
import { orUndefined, shownPath, UsageError } from "../base/index.js";
import type { Instance } from "../job/index.js";
import { isBuilt } from "../plan/index.js";
import { findBuilt } from "./built-bundle.js";
import { FLOW_FILE, JOB_FILE, PIPELINE_FILE } from "./folders.js";

const DEFAULT_EXPORT = /^\s*export\s+(default\b|\{[^}]*\bas\s+default\b)/m;

/** The TypeScript file that declared it or, if that was compiled code or `bundles` is given, its built bundle. */
export function locateDeclared(declared: { readonly name: string }, bundles?: string): string {
  const module = moduleDeclaring(declared);
  if (module === undefined) {
    throw new UsageError(
      `run() needs "job": the default export of a ${JOB_FILE}, a ${FLOW_FILE} or a ${PIPELINE_FILE}, or its folder.`,
    );
  }
  const file = module.startsWith("file:") ? fileURLToPath(module) : module;
  if (bundles !== undefined || !/\.m?ts$/.test(file) || !existsSync(file))
    return findBuilt(declared.name, file, bundles);
  const wanted = isFlow(declared) ? undefined : "run" in declared ? PIPELINE_FILE : JOB_FILE;
  const source = readFileSync(file, "utf8");
  // Every task evaluates the file, so it must not be the program that calls `run`.
  const isProgram = file === process.argv[1] || /\brun\b[^;]*["']millrace\/runtime["']/.test(source);
  if ((wanted ?? basename(file)) === basename(file) && DEFAULT_EXPORT.test(source) && !isProgram) return file;
  throw new UsageError(
    `"${declared.name}" is declared in ${shownPath(file)}, where tasks cannot load it. ` +
      `Make it the default export of ${wanted ? `a ${wanted}` : "a file of its own"}, and import it from there.`,
  );
}

/** Throws unless the code at `path` declares what the program imported, whose types it was compiled against. */
export function requireSameDeclaration(imported: { readonly name: string }, loaded: Instance, path: string): void {
  const [job] = loaded.jobs;
  const bundled = (loaded.pipeline ?? job.source ?? job.declaration) as typeof imported;
  if (orUndefined(() => digestOf(imported)) === digestOf(bundled)) return;
  const advice = isBuilt(path)
    ? "Run `millrace build` again."
    : "Only a file's default export can run. If the file has changed since it was imported, restart the program.";
  throw new UsageError(`${shownPath(path)} does not declare "${imported.name}" as this program has it. ${advice}`);
}

function digestOf(declared: { readonly name: string }): string {
  const params = fingerprintOf(paramsModelOf(declared));
  if ("run" in declared) return `${declared.name} ${params}`;
  return isFlow(declared)
    ? `${declared.name} ${params} ${digestOfGraph(readFlow(declared))}`
    : fingerprintOf(modelOf(declared));
}
