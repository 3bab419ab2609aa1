/** A file's version is one or more fields, joined by `|`. A field is empty where the storage did not tell it. */
import { isLocal, MillraceError, schemeOf } from "../base/index.js";

export const HASH_LIKE = /[0-9a-f]{32}/i;
/** The coarsest clock of a file system: FAT's. */
const COARSE_TICK_MS = 2000;

/** Whether the file, if it has this version in a later run, will have the bytes that are read from it now. */
export function isLastingVersion(path: string, version: string | undefined): boolean {
  if (!version) return false;
  if (!isLocal(path)) return !schemeOf(path)?.startsWith("http") || HASH_LIKE.test(version);
  // Where times are whole seconds, a file that has just been written can be written again at the same time.
  const changedAt = Number(version.split("|")[2]);
  return !(changedAt % 1000 === 0 && Date.now() - changedAt <= COARSE_TICK_MS);
}

/** Only the fields that both have are compared: two machines, or two replies of a server, may not tell the same. */
export function isSameVersion(first: string, second: string): boolean {
  const others = second.split("|");
  return first.split("|").every((field, index) => !field || !others[index] || field === others[index]);
}

export function changedError(path: string, detail = ""): Error {
  return new MillraceError(
    `${path} has changed since the run was submitted.${detail && ` ${detail}`} Submit it again.`,
  );
}
