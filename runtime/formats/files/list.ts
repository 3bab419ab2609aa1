import { existsSync, realpathSync, statSync } from "node:fs";
import type { FileInputOptions } from "../../../dsl/ports.js";
import { eachLimited } from "../../each-limited.js";
import { codeOf, UsageError } from "../../errors.js";
import { refuseUncommitted } from "../../run/uncommitted.js";
import { storageFor } from "../../storage/index.js";
import { childOf, isLocal, schemeOf } from "../../storage/location.js";
import type { FileInfo, Storage } from "../../storage/storage.js";
import { type CompressionName, compressionOf } from "../compression/index.js";
import type { PlanContext } from "../format.js";
import { inputPathOf } from "./env-path.js";
import { expandGlob, type GlobWalk, globMatcher, isGlob, nameOf } from "./glob.js";

export type ListContext = Pick<PlanContext, "paths" | "exclude">;

export interface ListOptions extends FileInputOptions {
  /** Lets a path name a hidden file or folder outright. */
  readonly hidden?: boolean;
}

/** A file whose `path` is safe to store and show. Open it with `openBytes` or `openStored`. */
export interface InputFile extends FileInfo {
  /** What its extension says. */
  readonly compression?: CompressionName;
}

/**
 * The files of an input: paths in the order given, and what each holds in name order, each file once.
 * Folders are read at any depth. Names that start with `.` or `_` are skipped.
 */
export async function listFiles(ctx: ListContext, options: ListOptions = {}): Promise<InputFile[]> {
  const excluded = await exclusionOf(ctx.exclude);
  const seen = new Set<string>();
  const files: InputFile[] = [];
  const paths = ctx.paths.map(inputPathOf);
  // A pattern such as `archive/**` also matches where a folder above the input has that name.
  if (paths.length > 0 && paths.every(({ address }) => excluded(address))) {
    throw new UsageError(`--exclude matches ${ctx.paths.join(", ")} itself, so it leaves nothing to read.`);
  }
  for (const { address, label } of paths) {
    const walk = new Walk(await storageFor(address), label, excluded, seen);
    const isWeb = isWebAddress(address);
    const matches = await walk.matches(address, options.hidden);
    for (const file of await walk.filesIn(matches)) {
      const path = label(file.path);
      if (options.filter && !options.filter(path)) continue;
      const { size, version, blockSize, sequential } = file;
      if (size === 0 && isLocal(address)) requireFile(path);
      const compression = compressionOf(isWeb ? file.path.replace(/[?#].*/s, "") : file.path);
      files.push({ path, folder: false, size, version, blockSize, sequential, compression });
    }
  }
  return files;
}

class Walk implements GlobWalk {
  private readonly identities = new Map<string, string>();

  constructor(
    readonly storage: Storage,
    private readonly label: (found: string) => string,
    private readonly excluded: (path: string) => boolean,
    private readonly seen: Set<string>,
  ) {}

  /** What one path names. A path that exists as it is spelled is never a pattern. */
  async matches(address: string, hidden = false): Promise<FileInfo[]> {
    const shown = this.label(address);
    const literal = await this.storage.stat(address).catch(unlessNameTooLong);
    if (literal && !hidden && isHidden(literal) && !isWebAddress(address)) throw hiddenPathError(shown, literal);
    if (literal) return this.excluded(literal.path) ? [] : [literal];
    if (!isGlob(address) || isWebAddress(address)) throw new UsageError(`The input ${shown} does not exist.`);
    const matches = (await expandGlob(address, this)).filter((match) => !isHidden(match));
    if (matches.length === 0) throw new UsageError(`The input pattern ${shown} matches no files.`);
    return matches.filter((match) => !this.excluded(match.path)).sort(byPath);
  }

  async filesIn(entries: FileInfo[], files: FileInfo[] = []): Promise<FileInfo[]> {
    const fresh = entries.filter((entry) => this.isFirstVisit(entry));
    const folders = fresh.filter((entry) => entry.folder);
    const listings = await eachLimited(folders, (folder) => this.children(folder.path));
    let listed = 0;
    for (const entry of fresh) {
      if (entry.folder) await this.filesIn(listings[listed++], files);
      else files.push(entry);
    }
    return files;
  }

  async children(folder: string): Promise<FileInfo[]> {
    const listed = await this.storage.list(folder);
    const names = listed.map((child) => nameOf(child.path));
    refuseUncommitted(this.label(folder), names);
    const children = isLocal(folder) ? [...listed, ...(await this.brokenLinks(folder, new Set(names)))] : listed;
    return children.filter((child) => !isHidden(child) && !this.excluded(child.path)).sort(byPath);
  }

  identityOf(folder: string): string {
    let identity = this.identities.get(folder);
    if (identity === undefined) {
      identity = isLocal(folder) ? realPathOf(folder) : childOf(folder);
      this.identities.set(folder, identity);
    }
    return identity;
  }

  /** A listing leaves these out. They pass as empty files, so that only those that would be read are an error. */
  private async brokenLinks(folder: string, listed: ReadonlySet<string>): Promise<FileInfo[]> {
    const paths = (await this.storage.names(folder)).flatMap((name) => (listed.has(name) ? [] : childOf(folder, name)));
    return paths.filter((path) => !existsSync(path)).map((path) => ({ path, folder: false, size: 0, version: "" }));
  }

  /** Links are followed, and a folder is read once however many lead to it, so a loop of them ends. */
  private isFirstVisit({ path, folder }: FileInfo): boolean {
    const slash = path.lastIndexOf("/");
    let identity = path;
    if (folder) identity = this.identityOf(path);
    else if (isLocal(path)) identity = this.identityOf(path.slice(0, slash + 1)) + path.slice(slash);
    return this.seen.size < this.seen.add(identity).size;
  }
}

/** As in `.gitignore`, a relative pattern matches at any depth, and a folder that matches takes its files with it. */
async function exclusionOf(globs: readonly string[]): Promise<(path: string) => boolean> {
  const matchers = await Promise.all(
    globs.map((glob) => {
      const trimmed = glob.replace(/^\.\/|\/+$/g, "");
      return globMatcher(trimmed.startsWith("/") || !isLocal(trimmed) ? trimmed : `**/${trimmed}`);
    }),
  );
  return (path) => matchers.some((matches) => matches(path));
}

/** Pipes and broken links look like empty files, and reading them as such would lose their records. */
function requireFile(path: string): void {
  if (!existsSync(path)) {
    throw new UsageError(`The input ${path} is a link that leads nowhere. Mend it, or leave it out with --exclude.`);
  }
  if (path === "/dev/null" || statSync(path).isFile()) return;
  throw new UsageError(
    `The input ${path} is a pipe or a device, and tasks read only files. Save its data to one, or leave it out with --exclude.`,
  );
}

function hiddenPathError(shown: string, { folder }: FileInfo): UsageError {
  const remedy = folder ? `To read the files in it, give '${childOf(shown, "*")}'.` : "Rename it, or leave it out.";
  return new UsageError(`The input ${shown} has a name that starts with . or _, and those are skipped. ${remedy}`);
}

/** A partition folder is data even if its column's name starts with `_`, as in `_day=5`. */
function isHidden({ path, folder }: FileInfo): boolean {
  const name = nameOf(path);
  return name[0] === "." || (name[0] === "_" && !(folder && name.includes("=")));
}

function isWebAddress(path: string): boolean {
  const scheme = schemeOf(path);
  return scheme === "http" || scheme === "https";
}

function byPath(a: FileInfo, b: FileInfo): number {
  return a.path < b.path ? -1 : Number(a.path > b.path);
}

function realPathOf(folder: string): string {
  try {
    return realpathSync.native(folder);
  } catch (error) {
    if (codeOf(error) === "ENOENT" || codeOf(error) === "ENOTDIR") return folder;
    throw error;
  }
}

/** A pattern may be longer than any file name. */
function unlessNameTooLong(error: unknown): undefined {
  if (codeOf(error) !== "ENAMETOOLONG") throw error;
}
