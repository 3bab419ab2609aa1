/** The files and folders of every storage as an input sees them: an archive is a file that can be listed. */
import { existsSync, realpathSync } from "node:fs";
import {
  childOf,
  codeOf,
  ignoringCodes,
  isLocal,
  isWithin,
  localFolderOf,
  MillraceError,
  orUndefined,
  remembered,
  withSlashes,
} from "../../../base/index.js";
import { type FileInfo, storageFor } from "../../../storage/index.js";
import { compressionOf } from "../compression/index.js";
import type { Archive } from "./archive/archive.js";
import { openBytes } from "./bytes.js";
import type { InputPath } from "./env-path.js";
import { archiveKindOf, isWebAddress, withoutQuery } from "./names.js";
import type { Entry, StoredFile } from "./stored-file.js";
import { readAll } from "./streams.js";

const MAX_MARKER_BYTES = 256 << 20;

/** Lists each folder once. Paths here are addresses, which may hold a secret: only what `label` gives may be shown. */
export class Folders {
  private readonly listings = new Map<string, Promise<Entry[]>>();
  private readonly identities = new Map<string, string>();
  private readonly archives = new Map<string, Archive>();
  private readonly secret: readonly InputPath[];

  constructor(
    paths: readonly InputPath[],
    private readonly opensArchives: boolean,
  ) {
    this.secret = paths.filter(({ address, label }) => label(address) !== address);
  }

  label(path: string): string {
    const archive = this.archiveAround(path);
    if (archive) return archive.label(path);
    const input =
      this.secret.find(({ base }) => isWithin(path, base)) ?? this.secret.find(({ base }) => isWithin(base, path));
    return input ? input.label(path) : path;
  }

  storedFileOf({ path, size, version, sequential, member }: Entry): StoredFile {
    const compression = compressionOf(member ? path : withoutQuery(path));
    return { path: this.label(path), size, version, sequential, compression, member };
  }

  isArchive({ path, folder, member, fault }: Entry): boolean {
    return this.opensArchives && !folder && !fault && archiveKindOf(member ? path : withoutQuery(path)) !== undefined;
  }

  /** Reads an archive's list of members, after which its path can be used as a folder's. */
  async enter(entry: Entry): Promise<void> {
    if (this.archives.has(entry.path)) return;
    const { Archive } = await import("./archive/archive.js");
    this.archives.set(entry.path, await Archive.open(entry, this.storedFileOf(entry)));
  }

  /** Enters the archives that a path leads through. */
  async enterAlong(path: string): Promise<void> {
    if (!this.opensArchives || isWebAddress(path)) return;
    for (let slash = path.indexOf("/"); slash >= 0; slash = path.indexOf("/", slash + 1)) {
      const entry = archiveKindOf(path.slice(0, slash)) && (await this.stat(path.slice(0, slash)));
      if (entry && this.isArchive(entry)) await this.enter(entry);
    }
  }

  async stat(path: string): Promise<Entry | undefined> {
    const archive = this.archiveAround(path);
    return archive ? archive.stat(path) : (await storageFor(path)).stat(path);
  }

  /** All children, hidden ones too, in any order. */
  list(folder: string): Promise<Entry[]> {
    return remembered(this.listings, childOf(folder), async () => {
      const archive = this.archiveAround(childOf(folder, ""));
      if (archive) return archive.list(folder);
      const storage = await storageFor(folder);
      const listed = await storage.list(folder);
      return isLocal(folder) ? [...listed, ...brokenLinks(folder, await storage.names(folder), listed)] : listed;
    });
  }

  /** For a folder that is no part of the input. */
  async listIfOpen(folder: string): Promise<Entry[]> {
    return (await this.list(folder).catch(unlessClosed)) ?? [];
  }

  /** One child of a folder, which is not listed for it: it may be far above the input, and huge or closed to us. */
  async find(folder: string, name: string): Promise<Entry | undefined> {
    if (!this.listings.has(childOf(folder))) return this.stat(childOf(folder, name)).catch(unlessClosed);
    const suffix = `/${name}`;
    return (await this.listIfOpen(folder)).find(({ path }) => path.endsWith(suffix));
  }

  /** A small file, such as `_SUCCESS`. */
  async read(entry: Entry): Promise<Buffer | undefined> {
    if (!entry.member) return (await storageFor(entry.path)).read(entry.path).catch(unlessClosed);
    const stream = await openBytes(this.storedFileOf(entry));
    return readAll(stream, entry.size, MAX_MARKER_BYTES).finally(() => stream.close());
  }

  /** The same for every path that leads to one folder. It has no slash at its end. */
  identityOf(folder: string): string {
    const followsLinks = isLocal(folder) && !this.archiveAround(childOf(folder, ""));
    const real = () => orUndefined(() => withSlashes(realpathSync.native(folder)), ignoringCodes("ENOENT", "ENOTDIR"));
    return remembered(this.identities, folder, () => childOf((followsLinks && real()) || folder));
  }

  /** The folder that really holds this one, whatever link led to it. Undefined at the top. */
  above(folder: string): string | undefined {
    return this.holding(this.identityOf(folder));
  }

  /** The folder that a path is in. Undefined for a root, a bucket, a server, and the file that a web address names. */
  holding(path: string): string | undefined {
    if (isWebAddress(path) && !this.archiveAround(path)) return undefined;
    if (isLocal(path)) return localFolderOf(path);
    const folder = path.slice(0, path.lastIndexOf("/") + 1);
    return folder.endsWith("://") ? undefined : childOf(folder);
  }

  private archiveAround(path: string): Archive | undefined {
    if (this.archives.size === 0) return undefined;
    for (let slash = path.lastIndexOf("/"); slash > 0; slash = path.lastIndexOf("/", slash - 1)) {
      const archive = this.archives.get(path.slice(0, slash));
      if (archive) return archive;
    }
    return undefined;
  }
}

/** A listing leaves these out. */
function brokenLinks(folder: string, names: readonly string[], listed: readonly FileInfo[]): Entry[] {
  if (names.length === listed.length) return [];
  const fault = "is a link that leads nowhere. Mend it, or leave it out with --exclude";
  const paths = names.map((name) => childOf(folder, name)).filter((path) => !existsSync(path));
  return paths.map((path) => ({ path, folder: false, size: 0, version: "", fault }));
}

/** A user may have the right to read an input, and nothing above it. */
function unlessClosed(error: unknown): undefined {
  const refused = error instanceof MillraceError || codeOf(error) === "EACCES" || codeOf(error) === "EPERM";
  if (!refused) throw error;
}
