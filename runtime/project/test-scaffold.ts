/** Fits a new job's test to its project. */
import { dirname, relative, sep } from "node:path";
import type { JobModel } from "../../dsl/model.js";
import { findUp } from "../base/index.js";
import { hasVitest } from "./init.js";
import { loadGenerator } from "./load-job.js";

/** Undefined in a project without vitest, where it would not compile. */
export async function testOf(model: JobModel, folder: string): Promise<string | undefined> {
  const manifest = findUp(folder, "package.json");
  const project = manifest ? dirname(manifest) : process.cwd();
  if (manifest && !hasVitest(project)) return undefined;
  const { paths, baseUrl } = (await import("./tsconfig.js")).compilerOptionsAt(folder);
  // vitest knows no path aliases unless it is told, so there the test leaves the loading to Millrace.
  const path = (paths ?? baseUrl) && relative(project, folder).replaceAll(sep, "/");
  return (await loadGenerator()).testScaffold(model, path);
}
