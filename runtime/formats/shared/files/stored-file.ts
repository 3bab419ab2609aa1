/** A file as a plan stores it. It may lie inside an archive, which archive/ lists and opens. */

import type { FileInfo, ReadableFile } from "../../../storage/index.js";
import type { CompressionName } from "../compression/index.js";
import type { ByteStream } from "./streams.js";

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

/** What opening a file needs. Both an `InputFile` and a `FileSplit` will do. `size` is of all its stored bytes. */
export interface StoredFile extends Pick<FileInfo, "path" | "size" | "version" | "sequential"> {
  readonly compression?: CompressionName;
  /** True if the file's first bytes may show a compression that `compression` does not give. */
  readonly sniff?: boolean;
  /** For a file inside an archive. */
  readonly member?: Member;
  /** A file on this machine with the same bytes as this one, or as its outermost archive, which is read in its place. */
  readonly copy?: string;
  readonly start?: number;
  readonly length?: number;
}

/** For formats that compress inside the file, whatever its name or its first bytes say. */
export function asStored<File extends StoredFile>(file: File): File {
  return { ...file, compression: undefined, sniff: undefined };
}

export interface Entry extends FileInfo {
  readonly member?: Member;
  /** Why the file cannot be read, as a sentence that follows its name. It is an error only if the input takes it. */
  readonly fault?: string;
}

/** How to open an archive, which may itself be compressed or inside another. */
export interface Opener {
  openStored(file: StoredFile): Promise<ReadableFile>;
  openBytes(file: StoredFile): Promise<ByteStream>;
}
