/**
 * The cache of a work directory: a flat folder of entries, each with its files and the marks of its uses.
 * Nothing is ever read in place, so any part of it may be removed at any moment.
 */

import { childOf, eachLimited, nameOf, orUndefined, remembered, sha256 } from "../base/index.js";
import type { Files } from "./files.js";

/** The version of everything stored in the cache. It names the folder, so versions never read each other's files. */
const CACHE_FORMAT = 1;
const FORMAT_FOLDER = /^format-\d+$/;
/** What the smallest file takes on a disk. */
const MIN_FILE_BYTES = 4096;
const USE_MARK = /^used-(\d+)-(\d+)$/;

export interface CacheSettings {
  readonly folder: string;
  readonly limit: number;
}

/** All the files that share a key. */
interface Holding {
  readonly paths: string[];
  bytes: number;
  /** The latest use: when its run was submitted, and when in that run it came. */
  use?: { readonly path: string; readonly run: number; readonly at: number };
}

export function cacheRoot(workDir: string): string {
  return childOf(workDir, "cache");
}

export function cacheSettings(workDir: string, limit: number): CacheSettings {
  return { folder: childOf(cacheRoot(workDir), `format-${CACHE_FORMAT}`), limit };
}

/** Of every format. A user may keep a `cache/` of their own where the work directory is. Says whether there was one. */
export async function emptyCache(workDir: string, files: Files): Promise<boolean> {
  const root = cacheRoot(workDir);
  const ours = (await files.names(root)).filter((name) => FORMAT_FOLDER.test(name));
  for (const name of ours) await files.remove(childOf(root, name));
  if (ours.length > 0) await (await files.at(root)).removeIfEmpty(root);
  return ours.length > 0;
}

export class CacheStore {
  constructor(
    readonly files: Files,
    readonly settings: CacheSettings,
  ) {}

  async makeFolder(): Promise<void> {
    const { folder } = this.settings;
    await (await this.files.at(folder)).makeFolder(folder, { private: true });
  }

  path(key: string, name = "json"): string {
    return childOf(this.settings.folder, `${key}.${name}`);
  }

  /** Undefined if the entry is missing or damaged. */
  async read<Entry>(key: string): Promise<Entry | undefined> {
    const stored = await this.files.read<{ sum: string; entry: Entry }>(this.path(key));
    return orUndefined(() => (stored?.sum === sha256(JSON.stringify(stored?.entry)) ? stored.entry : undefined));
  }

  /** Takes the place of any entry that is there. False if a rival's has. */
  async replace(key: string, entry: unknown): Promise<boolean> {
    await this.files.remove(this.path(key));
    return this.files.publish(this.path(key), { sum: sha256(JSON.stringify(entry)), entry });
  }

  /** `run` is when the run was submitted. */
  markUse(key: string, run: number): Promise<void> {
    return this.files.write(this.path(key, `used-${run}-${Date.now()}`), null);
  }

  /**
   * Evicts until the rest fits the limit: what the oldest run used goes first, and of one run's entries the latest,
   * since those are found only through the earlier ones. What a killed process left half saved goes in its turn.
   */
  async trim(): Promise<void> {
    const { folder, limit } = this.settings;
    const holdings = new Map<string, Holding>();
    const unwanted: string[] = [];
    for (const { path, size } of await (await this.files.at(folder)).list(folder)) {
      const [key, name = ""] = nameOf(path).split(".");
      const holding = remembered(holdings, key, (): Holding => ({ paths: [], bytes: 0 }));
      const [mark, run, at] = USE_MARK.exec(name) ?? [];
      if (!mark) {
        holding.paths.push(path);
        holding.bytes += Math.max(MIN_FILE_BYTES, size);
      } else if (Number(run) <= (holding.use?.run ?? 0)) unwanted.push(path);
      else {
        if (holding.use) unwanted.push(holding.use.path);
        holding.use = { path, run: Number(run), at: Number(at) };
      }
    }
    const byWorth = ({ use: a }: Holding, { use: b }: Holding): number =>
      (b?.run ?? 0) - (a?.run ?? 0) || (a?.at ?? 0) - (b?.at ?? 0);
    let total = 0;
    for (const { paths, bytes, use } of [...holdings.values()].sort(byWorth)) {
      total += Math.max(MIN_FILE_BYTES, bytes);
      if (total > limit) for (const path of use ? [...paths, use.path] : paths) unwanted.push(path);
    }
    await eachLimited(unwanted, (path) => this.files.remove(path));
  }
}
