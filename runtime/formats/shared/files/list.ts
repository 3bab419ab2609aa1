import { statSync } from "node:fs";
import { isAbsolute } from "node:path";
import type { FileInputOptions } from "../../../../dsl/options.js";
import { eachLimited, isLocal, UsageError, withSlashes } from "../../../base/index.js";
import type { FileInfo } from "../../../storage/index.js";
import type { PlanContext } from "../../format.js";
import { inputPathOf } from "./env-path.js";
import { Folders } from "./folders.js";
import { globMatcher } from "./glob.js";
import { isHalfCopied, isHidden } from "./names.js";
import { type Entry, type StoredFile, solidArchiveOf } from "./stored-file.js";
import { refuseTables } from "./tables.js";
import { Walk } from "./walk.js";

export type ListContext = Pick<PlanContext, "paths" | "exclude" | "skips">;

export interface ListOptions extends FileInputOptions {
  /** Lets a path name any file or folder outright: a hidden one, or a file that is not whole. */
  readonly anyNamed?: boolean;
  /** False takes an archive for a file like any other, and only a file's name for the sign of its compression. */
  readonly containers?: boolean;
}

/** A file whose `path` is safe to store and show. Open it with `openBytes` or `openStored`. */
export interface InputFile extends FileInfo, StoredFile {}

/**
 * The files of an input: paths in the order given, and what each holds in name order, each file once.
 * Folders and archives are read at any depth. Names that start with `.` or `_` are skipped.
 */
export async function listFiles(ctx: ListContext, options: ListOptions = {}): Promise<InputFile[]> {
  const { filter, anyNamed = false, containers = true } = options;
  const excluded = await loadExclusions(ctx.exclude);
  const paths = ctx.paths.map(inputPathOf);
  // A pattern such as `archive/**` also matches where a folder above the input has that name.
  if (paths.length > 0 && paths.every(({ address }) => excluded(address))) {
    throw new UsageError(`--exclude matches ${ctx.paths.join(", ")} itself, so it leaves nothing to read.`);
  }
  const folders = new Folders(paths, containers);
  const walk = new Walk(folders, excluded);
  const entries: Entry[] = [];
  const files: InputFile[] = [];
  for (const path of paths) {
    for (const entry of await walk.findFiles(path.address, anyNamed)) {
      const { blockSize } = entry;
      const file = { ...folders.storedFileOf(entry), folder: false, blockSize, sniff: containers || undefined };
      if (filter && !filter(file.path)) {
        walk.skipped.push(entry);
        continue;
      }
      const fault = entry.fault ?? findFault(entry, anyNamed && walk.named.has(entry));
      if (fault) throw new UsageError(`The input ${file.path} ${fault}.`);
      entries.push(entry);
      files.push(file);
    }
  }
  if (files.length === 0) await refuseAllSkipped(walk, excluded);
  await refuseTables(folders, entries, walk.named);
  const { skips } = ctx;
  const skipped = skips ? await eachLimited(files, async (file) => !solidArchiveOf(file) && skips(file)) : [];
  const kept = files.filter((_, index) => !skipped[index]);
  return kept.some((file) => file.member) ? (await import("./archive/arrange.js")).arrangeMembers(kept) : kept;
}

/** As in `.gitignore`, a relative pattern matches at any depth, and a folder that matches takes its files with it. */
async function loadExclusions(globs: readonly string[]): Promise<(path: string) => boolean> {
  const matchers = await Promise.all(
    globs.map((glob) => {
      const trimmed = (isLocal(glob) ? withSlashes(glob) : glob).replace(/^\.\/|\/+$/g, "");
      return globMatcher(isAbsolute(trimmed) || !isLocal(trimmed) ? trimmed : `**/${trimmed}`);
    }),
  );
  return (path) => matchers.some((matches) => matches(path));
}

function findFault({ path, size, member }: Entry, mayBePartial: boolean): string | undefined {
  if (isHalfCopied(path) && !mayBePartial) {
    return "is still being copied, or its copy broke off. Wait for it, copy it again, or leave it out with --exclude";
  }
  // A pipe looks like an empty file, and reading it as one would lose its records.
  if (size > 0 || member || !isLocal(path) || path === "/dev/null" || statSync(path).isFile()) return undefined;
  return "is a pipe or a device, and tasks read only files. Save its data to one, or leave it out with --exclude";
}

async function refuseAllSkipped(walk: Walk, excluded: (path: string) => boolean): Promise<void> {
  for (const entry of walk.skipped) {
    const data = await walk.findData([entry]);
    if (!data) continue;
    const reason = isHidden(entry)
      ? `names that start with . or _ are skipped. Rename ${walk.folders.label(entry.path)}`
      : `${excluded(entry.path) ? "--exclude" : "the input's filter"} leaves them out`;
    const example = walk.folders.label(data.path);
    throw new UsageError(`None of the input's data files, such as ${example}, would be read: ${reason}.`);
  }
}
