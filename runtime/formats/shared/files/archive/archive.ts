/** The members of one archive, as a tree of files and folders below the archive's own path. */

import { childOf, parentOf, remembered, UsageError } from "../../../../base/index.js";
import { folderInfo } from "../../../../storage/index.js";
import { archiveKindOf, withoutQuery } from "../names.js";
import { type Entry, membersOf, type StoredFile } from "../stored-file.js";
import { explainDamage } from "../streams.js";
import type { Listed } from "./listed.js";

const MAX_MEMBERS = 1_000_000;
const MAX_NESTING = 3;

export class Archive {
  private readonly entries = new Map<string, Entry>();
  private readonly children = new Map<string, string[]>();

  /** `file` is `entry` as it is opened and shown. */
  static async open(entry: Entry, file: StoredFile): Promise<Archive> {
    if (membersOf(file).length >= MAX_NESTING) {
      throw new UsageError(
        `${file.path} lies too deep: archives are opened within each other ${MAX_NESTING} deep at most.`,
      );
    }
    const kind = archiveKindOf(entry.member ? entry.path : withoutQuery(entry.path)) ?? "tar";
    const { listMembers } = await (kind === "zip" ? import("./zip.js") : import("./tar.js"));
    const listed: Listed[] = [];
    try {
      for await (const one of listMembers(file)) {
        if (listed.push(one) > MAX_MEMBERS)
          throw new UsageError(`${file.path} holds more than ${MAX_MEMBERS} files. Unpack it.`);
      }
    } catch (cause) {
      throw explainDamage(cause, file.path, kind);
    }
    return new Archive(entry.path, file, listed);
  }

  private constructor(
    private readonly address: string,
    private readonly file: StoredFile,
    listed: readonly Listed[],
  ) {
    const files = new Map<string, Listed>();
    for (const one of listed) {
      files.set(one.name, files.has(one.name) && !one.replaces ? { ...one, fault: "is in its archive twice" } : one);
    }
    for (const one of files.values()) if (one.target === undefined) this.addFile(one.name, one);
    for (const link of files.values()) if (link.target !== undefined) this.addLink(link, files);
  }

  label(path: string): string {
    return this.file.path + path.slice(this.address.length);
  }

  stat(path: string): Entry | undefined {
    const trimmed = childOf(path);
    return trimmed === this.address ? folderInfo(trimmed) : this.entries.get(trimmed);
  }

  list(folder: string): Entry[] {
    return (this.children.get(childOf(folder)) ?? []).map((path) => this.entries.get(path) as Entry);
  }

  /** A link to a file counts as a file of its own. One to a folder adds nothing, since a folder is read once. */
  private addLink(link: Listed, files: ReadonlyMap<string, Listed>): void {
    let end = link;
    for (let steps = 0; end.target !== undefined && files.has(end.target) && steps < 40; steps++) {
      end = files.get(end.target) as Listed;
    }
    if (end.target === undefined) this.addFile(link.name, end);
    else if (!this.stat(childOf(this.address, end.target))?.folder) {
      this.addFile(link.name, { ...link, fault: "is a link that leads to nothing in its archive" });
    }
  }

  private addFile(name: string, { size, member, sequential, fault }: Listed): void {
    this.add({
      path: childOf(this.address, name),
      folder: false,
      size,
      version: this.file.version,
      // With a size of 0, `sequential` would say that the size is unknown.
      sequential: (sequential && size > 0) || undefined,
      member,
      fault: fault && `${fault}. Unpack the archive, or leave the file out with --exclude`,
    });
  }

  private add(entry: Entry): void {
    const known = this.entries.get(entry.path);
    if (known?.folder && entry.folder) return;
    if (known) throw new UsageError(`${this.label(entry.path)} is both a file and a folder in its archive. Unpack it.`);
    this.entries.set(entry.path, entry);
    const folder = parentOf(entry.path);
    remembered(this.children, folder, () => []).push(entry.path);
    if (folder !== this.address) this.add(folderInfo(folder));
  }
}
