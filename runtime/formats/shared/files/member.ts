/** Files that lie inside archives. Plans store these, and archive/ lists and opens them. */
import type { StoredFile } from "./bytes.js";

export interface Member {
  /** It may be a member too. */
  readonly archive: StoredFile;
  /** Of the member's bytes in a tar archive, once that is decompressed; of its header in a zip archive. */
  readonly offset: number;
  readonly zip?: { readonly method: number; readonly storedSize: number; readonly crc32: number };
}

/** The members that lead to a file, from the outermost archive inwards. None for a file outside any archive. */
export function membersOf({ member }: { readonly member?: Member }): Member[] {
  return member ? [...membersOf(member.archive), member] : [];
}

/** The file that a storage holds: the outermost archive, or else the file itself. */
export function outerFileOf(file: StoredFile): StoredFile {
  return membersOf(file)[0]?.archive ?? file;
}

/** A solid archive can be read only from its start, so its members are best read by one task, in stored order. */
export function isSolid({ compression, sequential }: StoredFile): boolean {
  return compression !== undefined || sequential === true;
}

/** The path of the outermost solid archive that a file is in. */
export function solidArchiveOf(file: { readonly member?: Member }): string | undefined {
  return file.member && membersOf(file).find(({ archive }) => isSolid(archive))?.archive.path;
}
