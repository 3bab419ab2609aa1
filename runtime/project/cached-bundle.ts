/** Bundles a job, or answers from a cache without loading esbuild when none of its files has changed. */

import { statSync } from "node:fs";
import { dirname, join } from "node:path";
import { GENERATOR_REVISION } from "../../dsl/job-model.js";
import {
  addToCache,
  cacheFolder,
  findUp,
  orUndefined,
  packageRoot,
  readIfPresent,
  sha256,
  version,
} from "../base/index.js";
import { type Bundle, isSwitchedOff } from "../job/index.js";
import { isBuilt, type Place } from "../plan/index.js";
import { readBuilt } from "./built-bundle.js";
import { generatedFolderOf, openFolder } from "./folders.js";

/** Files that esbuild reads, or that change what an import finds, and that are not among its inputs. */
export const SETTINGS = ["tsconfig.json", "package.json", "package-lock.json", "pnpm-lock.yaml", "yarn.lock"];
/** A file this new may change again within one tick of its file system's clock. */
const CLOCK_TICK_MS = 20;

interface CacheEntry {
  readonly bundle: Bundle;
  readonly stamps: Readonly<Record<string, string>>;
}

export function readStamp(path: string): string {
  const stats = statSync(path, { throwIfNoEntry: false });
  return stats ? `${stats.size} ${stats.mtimeMs} ${stats.ctimeMs}` : "absent";
}

/** Regenerates stale code first. `folder` is a job's or a pipeline's, or a built bundle. Throws `UsageError` if it is wrong. */
export async function bundleJob(folder: string, place: Place = {}): Promise<Bundle> {
  if (isBuilt(folder)) return readBuilt(folder);
  const opened = openFolder(folder);
  const settings = SETTINGS.flatMap((name) => findUp(opened.path, name) ?? []);
  const identity = JSON.stringify([
    opened,
    generatedFolderOf(join(opened.path, opened.file), place),
    settings,
    packageRoot,
    version,
    GENERATOR_REVISION,
    isSwitchedOff("prune"),
    isSwitchedOff("regroup"),
    readStamp(import.meta.filename),
  ]);
  const file = join(cacheFolder(), "builds", `${sha256(identity).slice(0, 32)}.json`);
  // A crash can leave an entry empty or cut short.
  const cached: CacheEntry | undefined = orUndefined(() => JSON.parse(readIfPresent(file) ?? ""));
  if (cached && Object.entries(cached.stamps).every(([path, stamp]) => readStamp(path) === stamp)) return cached.bundle;

  const started = Date.now();
  const { buildBundle } = await import("./compile-bundle.js");
  const { bundle, inputs } = await buildBundle(opened, place);
  const paths = [...inputs, ...settings, ...inputs.filter(isWiring).map((path) => join(dirname(path), "types.ts"))];
  const stamps = Object.fromEntries(paths.map((path) => [path, readStamp(path)]));
  // A file that changed during the build may have been read before the change.
  const isSettled = (path: string) =>
    (statSync(path, { throwIfNoEntry: false })?.ctimeMs ?? 0) < started - CLOCK_TICK_MS;
  if (paths.every(isSettled)) addToCache(file, JSON.stringify({ bundle, stamps } satisfies CacheEntry));
  return bundle;
}

function isWiring(path: string): boolean {
  return path.endsWith(join("generated", "index.ts"));
}
