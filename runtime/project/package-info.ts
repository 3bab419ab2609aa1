import { readFileSync } from "node:fs";
import { join, resolve } from "node:path";

/** The folder of the running Millrace's package.json. This file is built to dist/runtime/project/. */
export const packageRoot: string = resolve(import.meta.dirname, "../../..");

interface Manifest {
  readonly version: string;
  readonly dependencies: Readonly<Record<string, string>>;
  readonly peerDependencies: Readonly<Record<string, string>>;
  readonly devDependencies: Readonly<Record<string, string>>;
}

export const manifest: Manifest = JSON.parse(readFileSync(join(packageRoot, "package.json"), "utf8"));

export const version: string = manifest.version;
