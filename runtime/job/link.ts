/** Imports bundled code with the packages that were left out of it, through a cached folder of links. */

import { dirname, join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import {
  addToCache,
  cacheFolder,
  findPackage,
  linkFolder,
  MillraceError,
  packageRoot,
  readIfPresent,
  sha256,
  UsageError,
  zodFolder,
} from "../base/index.js";
import { withPackageFiles } from "./package-files.js";

/** Always the running Millrace's own: two copies of either would break `instanceof`. */
export const LINKED_PACKAGES: readonly string[] = ["millrace", "zod"];

/** Imports a module whose default export is a `ModuleFactory`. */
export async function importLinked<Exported>(
  code: string,
  folder: string,
  packages: readonly string[],
): Promise<ModuleFactory<Exported>> {
  const factory = (await importWithLinks(code, folder, packages)) as ModuleFactory<Exported>;
  const explain = (error: unknown): never => {
    if (!(error instanceof ReferenceError && /\b__(dir|file)name\b/.test(code))) throw error;
    const advice =
      "A job's own modules run from a bundle, and have no folder. Import a JSON file, or declare a side input.";
    throw new UsageError(`${error.message}. ${advice}`, { cause: error });
  };
  return { stateless: factory.stateless, instantiate: () => refusingExit(factory.instantiate).catch(explain) };
}

/** Finds each package from the job's folder, then the working directory, then Millrace's own folder. */
export async function importWithLinks(code: string, folder: string, packages: readonly string[]): Promise<unknown> {
  const links = [...new Set([...LINKED_PACKAGES, ...packages])].map((name) => [name, locate(name, folder)]);
  const linked = join(cacheFolder(), `links-${sha256(JSON.stringify(links)).slice(0, 16)}`);
  for (const [name, target] of links) linkFolder(join(linked, "node_modules", name), target);
  const file = join(linked, `${sha256(code).slice(0, 32)}.mjs`);
  if (readIfPresent(file) !== code) addToCache(file, code);
  process.setSourceMapsEnabled(true);
  return (await withPackageFiles(folder, linked, () => import(pathToFileURL(file).href))).default;
}

/** The modules may be evaluated inside the user's own program, which they must not end as if all were well. */
function refusingExit<Result>(evaluate: () => Result): Result {
  const { exit } = process;
  process.exit = (status) => {
    throw new UsageError(`One of the job's modules calls process.exit(${status ?? ""}) as it loads. Remove that call.`);
  };
  try {
    return evaluate();
  } finally {
    process.exit = exit;
  }
}

function locate(name: string, folder: string): string {
  // The build gives each copy of the code a package.json whose exports lead to that copy.
  if (name === "millrace") return dirname(fileURLToPath(import.meta.resolve("millrace/package.json")));
  if (name === "zod") return zodFolder();
  const found = findPackage(name, [folder, process.cwd(), packageRoot]);
  if (found) return found;
  throw new MillraceError(
    `The job needs the package "${name}", which is not installed here. Run \`npm install ${name}\`.`,
  );
}

/** The default export of a bundle. */
export interface ModuleFactory<Exported = unknown> {
  /** True if the modules hold nothing that a task could change, so that one instance can serve every task. */
  readonly stateless: boolean;
  instantiate(): Promise<Exported>;
}
