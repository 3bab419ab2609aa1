/** Holds the folders that runs wrote to what their `_SUCCESS` files list. */

import { childOf, listedFilesOf, nameOf, refuseUncommitted, remembered, SUCCESS_FILE } from "../../../base/index.js";
import { baseNamesOf, folderInfo } from "../../../storage/index.js";
import type { Folders } from "./folders.js";
import { isPartitionFolder } from "./names.js";
import type { Entry } from "./stored-file.js";

/** What a `_SUCCESS` file lists in one folder: the size of each file, and what it lists in each subfolder. */
interface Listed {
  readonly success: string;
  readonly children: Map<string, Listed | number>;
}

export class Outputs {
  private readonly listed = new Map<string, Promise<Listed | undefined>>();
  private readonly committed = new Map<string, Promise<void>>();

  constructor(private readonly folders: Folders) {}

  /**
   * A folder's children. Those that are listed and missing are among them, so that globs, `--exclude` and `filter` can
   * take or leave them as any other. Such a file has a `fault`, and so has one of another size.
   */
  async list(folder: string): Promise<Entry[]> {
    const found = await this.folders.list(folder);
    const [listed] = await Promise.all([this.findListed(folder), this.requireCommitted(folder)]);
    if (!listed) return found;
    const names = new Set(found.map(({ path }) => nameOf(path)));
    const missing = [...listed.children.keys()].filter((name) => !names.has(name));
    return [
      ...found.flatMap((entry) => this.compared(listed, entry.path, entry) ?? []),
      ...missing.flatMap((name) => this.compared(listed, childOf(folder, name), undefined) ?? []),
    ];
  }

  /** As `list`, for one path, at which `found` is. */
  async compare(path: string, found: Entry | undefined): Promise<Entry | undefined> {
    const folder = this.folders.holding(path);
    const listed = folder === undefined ? undefined : await this.findListed(folder);
    return listed ? this.compared(listed, path, found) : found;
  }

  private compared({ success, children }: Listed, path: string, found: Entry | undefined): Entry | undefined {
    const wanted = children.get(nameOf(path));
    if (typeof wanted !== "number") return found ?? (wanted && folderInfo(path));
    if (found?.size === wanted) return found;
    const label = this.folders.label(success);
    const fault =
      `${found ? `has ${found.size} bytes` : "is missing"}, but ${label} lists it with ${wanted} bytes. ` +
      "Restore it, or run the job that wrote it again. To go on without it, leave it out with --exclude; " +
      `to read the folder as it is, remove its ${SUCCESS_FILE}`;
    return { size: 0, version: "", ...found, path, folder: false, fault };
  }

  /** From the nearest `_SUCCESS` of ours, in the folder or above it. */
  private findListed(folder: string): Promise<Listed | undefined> {
    const identity = this.folders.identityOf(folder);
    return remembered(this.listed, identity, async () => {
      const above = this.folders.above(folder);
      const [own, outer] = await Promise.all([this.readSuccess(folder), above && this.findListed(above)]);
      const inherited = outer ? outer.children.get(nameOf(identity)) : undefined;
      return own ?? (typeof inherited === "object" ? inherited : undefined);
    });
  }

  private async readSuccess(folder: string): Promise<Listed | undefined> {
    const success = await this.folders.find(folder, SUCCESS_FILE);
    const files = success?.size && !success.folder && listedFilesOf(await this.folders.read(success));
    if (!files) return undefined;
    const newFolder = (): Listed => ({ success: success.path, children: new Map() });
    const top = newFolder();
    for (const { name, bytes } of files) {
      const parts = name.split("/");
      let { children } = top;
      for (const part of parts.slice(0, -1)) children = (remembered(children, part, newFolder) as Listed).children;
      children.set(parts[parts.length - 1], bytes);
    }
    return top;
  }

  /** A partition belongs to the output above it. Only a listing can show that a run has claimed that. */
  private requireCommitted(folder: string): Promise<void> {
    const { folders } = this;
    return remembered(this.committed, folders.identityOf(folder), async () => {
      if (await folders.find(folder, SUCCESS_FILE)) return;
      refuseUncommitted(folders.label(folder), baseNamesOf(await folders.listIfOpen(folder)));
      const above = isPartitionFolder(childOf(folder)) ? folders.above(folder) : undefined;
      if (above !== undefined) await this.requireCommitted(above);
    });
  }
}
