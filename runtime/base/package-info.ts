import { readFileSync } from "node:fs";
import { basename, join, sep } from "node:path";

/** The folder of the running Millrace's package.json. */
export const packageRoot: string = import.meta.filename.slice(0, import.meta.filename.lastIndexOf(`${sep}dist${sep}`));

interface Manifest {
  readonly version: string;
  readonly dependencies: Readonly<Record<string, string>>;
  readonly peerDependencies: Readonly<Record<string, string>>;
  readonly devDependencies: Readonly<Record<string, string>>;
}

export const manifest: Manifest = JSON.parse(readFileSync(join(packageRoot, "package.json"), "utf8"));

export const version: string = manifest.version;

/** The file of a program that is forked, such as `task/task-main`. The joined build keeps them all in one folder. */
export function programPath(program: string): string {
  const isJoined = basename(import.meta.dirname) === "lib";
  return join(import.meta.dirname, isJoined ? `${basename(program)}.js` : `../${program}.js`);
}
