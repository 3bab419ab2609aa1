/** What tells one version of a job's code from another: its bundled modules, its external packages, and the engine. */

import { createHash } from "node:crypto";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { findPackage, manifest, orUndefined, packageRoot, sha256 } from "../base/index.js";
import { type Bundle, bundleHeaderOf, type JobCode, withFolder } from "../job/index.js";

/** A larger file of an installed package is known by its size. */
const MAX_HASHED_BYTES = 2 ** 20;
/** `process.env.NAME`, `process.env["NAME"]` and `{ NAME } = process.env`. */
const VARIABLE = /\bprocess\.env(?:\??\.|\[["'`])(\w+)|\{([^{}]*)\}\s*=\s*process\.env\b/g;
/** Any other way to the environment, as in `Config.parse(process.env)` or `import { env } from "node:process"`. */
const ENVIRONMENT = /\bprocess\d*\.env\b|\benv\b[^;]*(=\s*process\d*\b(?!\.)|["'](node:)?process["'])/;
const CAPITALS = /\b[A-Z][A-Z0-9_]+\b/g;
const SOURCE_MAP = /^\/\/# sourceMappingURL=.*$/m;

export interface CodeVersion extends JobCode {
  /** Where its external packages are found from. */
  readonly folder: string;
}

/** `external` are the packages that were left out of `code`. */
export function jobCodeOf(code: string, external: readonly string[]): JobCode {
  const variables = variablesIn(code.replace(SOURCE_MAP, ""));
  return { digest: sha256(code), variables, external: external.filter((name) => code.includes(`"${name}`)) };
}

/** In code that takes the environment whole, every word in capitals may be the name of a variable. */
function variablesIn(code: string): string[] {
  const named = [...code.matchAll(VARIABLE)].flatMap(([, name, pattern]) => name ?? pattern.match(/\w+/g) ?? []);
  const possible = (ENVIRONMENT.test(code.replace(VARIABLE, "")) && code.match(CAPITALS)) || [];
  return [...new Set([...named, ...possible])].sort();
}

/** One for each job of the bundle. Where the code lies does not count, so a new deployment of it is the same. */
export function codeVersionsOf({ code }: Bundle): CodeVersion[] {
  const { jobs, external, folder } = bundleHeaderOf(code);
  return (jobs ?? [jobCodeOf(withFolder(code, ""), external)]).map((job) => ({ ...job, folder }));
}

/** Every file of the external packages and of what they depend on, as this machine has them. */
export function externalFilesOf({ external, folder }: CodeVersion): string[] {
  const folders = new Set(external.flatMap((name) => findPackage(name, [folder, process.cwd(), packageRoot]) ?? []));
  for (const found of folders) {
    const { dependencies, optionalDependencies, peerDependencies } = readManifest(found) ?? {};
    for (const name of Object.keys({ ...dependencies, ...optionalDependencies, ...peerDependencies })) {
      const needed = name === "millrace" ? undefined : findPackage(name, [found]);
      if (needed) folders.add(needed);
    }
  }
  return [...folders].flatMap(filesUnder);
}

const externalDigests = new WeakMap<CodeVersion, string>();

/** Reads them once for each plan. */
export function digestExternals(code: CodeVersion): string {
  const digest =
    externalDigests.get(code) ?? digestFiles(externalFilesOf(code), (path) => path.includes("node_modules"));
  externalDigests.set(code, digest);
  return digest;
}

let engineDigest: string | undefined;

/** Millrace's own code, the versions of the packages that it runs on, and Node's. */
export function digestEngine(): string {
  const names = Object.keys({ ...manifest.dependencies, ...manifest.peerDependencies });
  engineDigest ??= sha256(
    JSON.stringify([
      manifest.version,
      process.version,
      names.map((name) => readManifest(findPackage(name, [packageRoot]))?.version),
      digestFiles(orUndefined(() => filesUnder(join(packageRoot, "dist/lib")))?.filter(isScript) ?? [], () => false),
    ]),
  );
  return engineDigest;
}

function isScript(path: string): boolean {
  return path.endsWith(".js");
}

function digestFiles(paths: readonly string[], isInstalled: (path: string) => boolean): string {
  const hash = createHash("sha256");
  for (const path of paths) {
    const { size } = statSync(path);
    hash.update(`${size}\n`).update(size > MAX_HASHED_BYTES && isInstalled(path) ? "" : readFileSync(path));
  }
  return hash.digest("hex");
}

function filesUnder(folder: string): string[] {
  return readdirSync(folder, { withFileTypes: true })
    .filter(({ name }) => name !== "node_modules" && !name.startsWith("."))
    .sort((a, b) => (a.name < b.name ? -1 : 1))
    .flatMap((entry) => {
      const path = join(folder, entry.name);
      if (entry.isDirectory()) return filesUnder(path);
      return statSync(path, { throwIfNoEntry: false })?.isFile() ? [path] : [];
    });
}

type Dependencies = Record<`${"d" | "optionalD" | "peerD"}ependencies`, object | undefined>;

function readManifest(folder: string | undefined): (Dependencies & { version: string }) | undefined {
  return folder === undefined
    ? undefined
    : orUndefined(() => JSON.parse(readFileSync(join(folder, "package.json"), "utf8")));
}
