import { readFileSync } from "node:fs";
import { join, sep } from "node:path";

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

/** The file of a program that is forked, such as `task-main`. */
export function programPath(program: string): string {
  return join(packageRoot, "dist", "lib", `${program}.js`);
}
