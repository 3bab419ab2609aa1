/**
 * The copy of zod that a process runs. Loading zod's hundred modules takes longer than a small job does, so Millrace's
 * own programs join the installed version into one script, once, and keep that in the cache. In a user's program, which
 * imports zod for itself, the package's entry points choose that copy. The build sends every import of zod here.
 */
import { readFileSync, statSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { runScript } from "./code-cache.js";
import { MillraceError, orUndefined } from "./errors.js";
import { sha256 } from "./hash.js";
import { addToCache, cacheFolder, findPackage, linkFolder, readIfPresent, replaceFile } from "./local-files.js";
import { packageRoot } from "./package-info.js";

/** Raise it with every change to what is kept in the cache. */
const REVISION = 1;

/** Set for a process that must call `usePlainZod`. */
export const PLAIN_ZOD_VARIABLE = "MILLRACE_PLAIN_ZOD";

interface ZodCopy {
  readonly exports: object;
  readonly folder: string;
}

let chosen: ZodCopy | undefined;

export function chooseInstalledZod(exports: object): void {
  chosen ??= { exports, folder: installedFolder() };
}

/** Takes the installed package as it is. Joining it would load esbuild, which a built bundle's run must do without. */
export function usePlainZod(): object {
  chosen ??= {
    exports: createRequire(import.meta.url)(join(installedFolder(), "index.js")),
    folder: installedFolder(),
  };
  return chosen.exports;
}

export function loadZod(): object {
  // A command that runs no job must work without a temporary folder.
  if (!process.env[PLAIN_ZOD_VARIABLE]) chosen ??= orUndefined(loadJoined);
  return usePlainZod();
}

function loadJoined(): ZodCopy {
  const installed = installedFolder();
  const manifest = readFileSync(join(installed, "package.json"), "utf8");
  const nameOf = (...keys: unknown[]) => `zod-${sha256([REVISION, installed, manifest, ...keys].join()).slice(0, 16)}`;
  const folder = join(cacheFolder(), nameOf());
  const script = join(cacheFolder(), "code", `${nameOf(statSync(installed).ctimeMs)}.js`);
  // A crash can leave the script cut short, and a cleaner of temporary files can take any file away.
  const exports = orUndefined(() => runScript<object>(script)) ?? joinZod(installed, script);
  linkFolder(join(folder, "installed"), installed);
  offerAsPackage(exports, folder, manifest);
  return { exports, folder };
}

/** The package that a bundle's imports of zod must find. */
export function zodFolder(): string {
  return chosen?.folder ?? installedFolder();
}

function installedFolder(): string {
  const folder = findPackage("zod", [packageRoot]);
  if (folder) return folder;
  throw new MillraceError('Millrace needs the package "zod", which is not installed here. Run `npm install zod`.');
}

function joinZod(installed: string, script: string): object {
  const esbuild: typeof import("esbuild") = createRequire(import.meta.url)("esbuild");
  const { outputFiles } = esbuild.buildSync({
    stdin: { contents: 'export * from "zod"; export { default } from "zod";', resolveDir: installed },
    bundle: true,
    write: false,
    platform: "node",
    format: "iife",
    globalName: "zod",
    minifyWhitespace: true,
  });
  void esbuild.stop();
  addToCache(script, `(() => { "use strict"; ${outputFiles[0].text} return { ...zod }; })()`);
  return runScript(script);
}

/** Makes `folder` a package whose main module has these exports, and whose other modules are in `installed/`. */
function offerAsPackage(exports: object, folder: string, manifest: string): void {
  const { name, version, exports: paths } = JSON.parse(manifest);
  const moved = JSON.parse(JSON.stringify(paths).replaceAll(':"./', ':"./installed/'));
  for (const main of [".", "./v4"]) moved[main] = { ...moved[main], import: "./index.js" };
  const names = Object.keys(exports).map((key) => [`${key}: _${key}`, `_${key} as ${key}`]);
  const files = {
    "package.json": JSON.stringify({ name, version, type: "module", exports: moved }),
    "index.js":
      `const { ${names.map(([taken]) => taken)} } = globalThis[Symbol.for(${JSON.stringify(folder)})];\n` +
      `export { ${names.map(([, exported]) => exported)} };\n`,
  };
  Reflect.set(globalThis, Symbol.for(folder), exports);
  for (const [file, text] of Object.entries(files))
    if (readIfPresent(join(folder, file)) !== text) replaceFile(join(folder, file), text);
}
