/** What the name of a file or folder says about it. */
import { nameOf, schemeOf } from "../../../base/index.js";
import type { FileInfo } from "../../../storage/index.js";

const ZIP = /\.zip$/i;
const TAR = /\.(tar(\.(gz|gzip|bgz|bz2|xz|zst|zstd|lz4|br|snappy|deflate))?|tgz|tbz2?|txz|tzst|tlz4)$/i;
/** What `hdfs dfs -put`, Chrome and WinSCP add to a name until the file is whole. */
const COPYING = /\.(_COPYING_|crdownload|filepart)$/;
/** Hadoop's S3 file systems mark a folder with an empty file. */
const FOLDER_MARK = "_$folder$";
/** What engines, file managers and git leave in a folder, beside its data or in place of any. */
const MARKER =
  /^(_(SUCCESS|DONE|started_|committed_|(common_|spark_)?metadata$|delta_log$|logs$|rejected$)|__MACOSX$|\.(_|DS_Store$|keep$|git|hoodie|millrace))|\.crc$/;

export function isPartitionFolder(path: string): boolean {
  return nameOf(path).includes("=");
}

/** A partition folder is data even if its column's name starts with `_`, as in `_day=5`. */
export function isHidden({ path, folder }: Pick<FileInfo, "path" | "folder">): boolean {
  const first = path[path.lastIndexOf("/") + 1];
  return first === "." || (first === "_" && !(folder && isPartitionFolder(path))) || path.endsWith(FOLDER_MARK);
}

export function isMarker(path: string): boolean {
  return MARKER.test(nameOf(path));
}

export function isHalfCopied(path: string): boolean {
  return COPYING.test(path);
}

/** The name that a file will have once it has been copied. */
export function finalNameOf(path: string): string {
  return nameOf(path).replace(COPYING, "");
}

export function archiveKindOf(path: string): "zip" | "tar" | undefined {
  return ZIP.test(path) ? "zip" : TAR.test(path) ? "tar" : undefined;
}

export function withoutArchiveExtension(path: string): string {
  return path.replace(ZIP.test(path) ? ZIP : TAR, "");
}

export function isWebAddress(path: string): boolean {
  const scheme = schemeOf(path);
  return scheme === "http" || scheme === "https";
}

/** The part of a path whose end is the file's extension. */
export function withoutQuery(path: string): string {
  return isWebAddress(path) ? path.replace(/[?#].*/s, "") : path;
}
