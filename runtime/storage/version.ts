/** A file's version is one or more fields, joined by `|`. A field is empty where the storage did not tell it. */
import { MillraceError } from "../base/index.js";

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
