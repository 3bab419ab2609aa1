/** Tells a bundled package where it is installed on this machine, so that it can read its own files. */
import { realpathSync } from "node:fs";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { findUp, MillraceError, messageOf, orUndefined, packageRoot, readIfPresent } from "../base/index.js";

/** The global function that bundled code calls with a `PackageFile`. */
export const LOCATE_FILE = Symbol.for("millrace.locateFile");

export interface PackageFile {
  readonly name: string;
  readonly version: string;
  /** The package's folder as it was bundled, from the outermost `node_modules`. */
  readonly home: string;
  /** Within the package. */
  readonly file: string;
}

/** Evaluates a bundle whose job is in `folder`, and which lies in `linked`. */
export async function withPackageFiles<Result>(
  folder: string,
  linked: string,
  load: () => Promise<Result>,
): Promise<Result> {
  let missing: string | undefined;
  Reflect.set(globalThis, LOCATE_FILE, (wanted: PackageFile) => {
    const { name, version, file } = wanted;
    const home = findHome(wanted, [folder, process.cwd(), packageRoot]);
    if (!home) missing = `${name}@${version}`;
    // Many packages never read from there, and one that does names this path in its error.
    const filename = join(home ?? join(linked, `install ${name}@${version} here`), file);
    return { filename, dirname: dirname(filename), url: pathToFileURL(filename).href };
  });
  return load().catch((error) => {
    if (missing === undefined || error instanceof MillraceError) throw error;
    const advice = `${missing} reads its own files, and is not installed here. Run \`npm install ${missing}\`.`;
    throw new MillraceError(`The job failed to load: ${messageOf(error)}\n${advice}`, { cause: error });
  });
}

/** Another version's files need not fit the bundled code. */
function findHome({ name, version, home }: PackageFile, folders: readonly string[]): string | undefined {
  const found = folders
    .flatMap((folder) => [home, join("node_modules", name)].flatMap((path) => findUp(folder, path) ?? []))
    .find((path) => orUndefined(() => JSON.parse(readIfPresent(join(path, "package.json")) ?? "").version) === version);
  return found && realpathSync(found);
}
