/** Finds the files that the paths of one input lead to. */
import { childOf, eachLimited, ignoringCodes, isLocal, nameOf, UsageError } from "../../../base/index.js";
import type { Folders } from "./folders.js";
import { expandGlob, type GlobWalk, isGlob } from "./glob.js";
import { isHidden, isMarker, isWebAddress } from "./names.js";
import { Outputs } from "./outputs.js";
import type { Entry } from "./stored-file.js";

export class Walk implements GlobWalk {
  /** The files that a path named outright. */
  readonly named = new Set<Entry>();
  /** What was left out of the folders that were read, and of what the paths matched. */
  readonly skipped: Entry[] = [];
  private readonly seen = new Set<string>();
  private readonly outputs: Outputs;

  constructor(
    readonly folders: Folders,
    private readonly excluded: (path: string) => boolean,
  ) {
    this.outputs = new Outputs(folders);
  }

  /**
   * The files that one path leads to, less those that an earlier path did. A path that exists as it is spelled is never
   * a pattern. `anyNamed` lets it name a hidden file or folder, or a file that `_SUCCESS` lists with another size.
   */
  async findFiles(address: string, anyNamed: boolean): Promise<Entry[]> {
    const { folders } = this;
    const isPattern = isGlob(address) && !isWebAddress(address);
    // A pattern may be longer than any file name.
    const entered = folders.enterAlong(address);
    const found = await entered.then(() => folders.stat(address)).catch(ignoringCodes("ENAMETOOLONG"));
    const literal = (found ? anyNamed : isPattern) ? found : await this.outputs.compare(address, found);
    const shown = folders.label(address);
    if (literal) {
      if (!anyNamed && isHidden(literal) && !isWebAddress(address)) throw hiddenPathError(shown, literal);
      this.named.add(literal);
      return this.filesIn(this.without([literal], ({ path }) => this.excluded(path)));
    }
    if (!isPattern) throw new UsageError(`The input ${shown} does not exist.`);
    const matches = (await expandGlob(address, this)).filter((match) => !isHidden(match));
    if (matches.length === 0) throw new UsageError(`The input pattern ${shown} matches no files.`);
    return this.filesIn(this.without(matches, ({ path }) => this.excluded(path)).sort(byPath));
  }

  async stat(path: string): Promise<Entry | undefined> {
    await this.folders.enterAlong(path);
    return this.outputs.compare(path, await this.folders.stat(path));
  }

  async children(folder: string): Promise<Entry[]> {
    await this.folders.enterAlong(childOf(folder, ""));
    return (await this.outputs.list(folder)).filter((child) => !this.isLeftOut(child)).sort(byPath);
  }

  /** A file that has bytes and is no marker, among these entries or at any depth below them. */
  async findData(entries: readonly Entry[], visited = new Set<string>()): Promise<Entry | undefined> {
    for (const entry of entries) {
      if (isMarker(entry.path)) continue;
      if (!entry.folder && entry.size > 0) return entry;
      if (!entry.folder || !isAdded(visited, this.folders.identityOf(entry.path))) continue;
      const found = await this.findData(await this.folders.listIfOpen(entry.path), visited);
      if (found) return found;
    }
    return undefined;
  }

  private async filesIn(entries: Entry[], files: Entry[] = []): Promise<Entry[]> {
    const { folders } = this;
    const fresh = entries.filter((entry) => isAdded(this.seen, this.identityOf(entry)));
    const holdsFiles = (entry: Entry): boolean => entry.folder || folders.isArchive(entry);
    // Archives inside one archive share its stream, so they take turns.
    const lanes = fresh[0]?.member ? 1 : undefined;
    const list = async (entry: Entry): Promise<Entry[]> => {
      if (!entry.folder) await folders.enter(entry);
      return this.outputs.list(entry.path);
    };
    const listings = await eachLimited(fresh.filter(holdsFiles), list, lanes);
    let listed = 0;
    for (const entry of fresh) {
      if (!holdsFiles(entry)) files.push(entry);
      else await this.filesIn(this.without(listings[listed++], (child) => this.isLeftOut(child)).sort(byPath), files);
    }
    return files;
  }

  private isLeftOut(entry: Entry): boolean {
    return isHidden(entry) || this.excluded(entry.path);
  }

  private without(entries: readonly Entry[], isSkipped: (entry: Entry) => boolean): Entry[] {
    const kept: Entry[] = [];
    for (const entry of entries) (isSkipped(entry) ? this.skipped : kept).push(entry);
    return kept;
  }

  /** Links are followed, and a folder is read once however many lead to it, so a loop of them ends. */
  private identityOf({ path, folder }: Entry): string {
    // In an object store, a file and a folder may have one name, and `a//b` is not `a/b`.
    if (folder) return `${this.folders.identityOf(path)}/`;
    if (!isLocal(path)) return path;
    return `${this.folders.identityOf(path.slice(0, path.lastIndexOf("/") + 1))}/${nameOf(path)}`;
  }
}

function isAdded(set: Set<string>, item: string): boolean {
  return set.size < set.add(item).size;
}

function hiddenPathError(shown: string, { folder }: Entry): UsageError {
  const remedy = folder ? `To read the files in it, give '${childOf(shown, "*")}'.` : "Rename it, or leave it out.";
  return new UsageError(`The input ${shown} has a name that starts with . or _, and those are skipped. ${remedy}`);
}

function byPath(a: Entry, b: Entry): number {
  return a.path < b.path ? -1 : Number(a.path > b.path);
}
