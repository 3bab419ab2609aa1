import { crc32 } from "node:zlib";
import { foldedName, percentEncoded } from "../../base/index.js";

const MAX_NAME_BYTES = 200;
/** What some file system or URL cannot hold, and our own two marks. */
const UNSAFE = /[/\\:*?"<>|%~#\p{Cc}\p{Cs}]/gu;
/** Readers skip the first two; Windows keeps the others for devices. */
const UNSAFE_START = /^[._]|^(?=(con|prn|aux|nul|com\d|lpt\d)(\.|$))./i;
/** Readers of Hive's layout take `name=value`, and refuse a table in which one folder has two such signs. */
const AFTER_EQUALS = /(?<==).*/s;
/** What Windows drops from a folder's name, and the ending that makes one look like a part file. */
const UNSAFE_IN_FOLDER = /[. ]$|-(?=[mr]-\d{5})/g;

/** The path, without its task's suffix, for a file named by data. Any name gives a visible file inside the output. */
export function safePath(names: readonly string[]): string {
  return names
    .map((name, index) => {
      const safe = name
        .replace(UNSAFE, percentEncoded)
        .replace(AFTER_EQUALS, escapedEquals)
        .replace(UNSAFE_START, percentEncoded);
      return shortened(index < names.length - 1 ? safe.replace(UNSAFE_IN_FOLDER, percentEncoded) : safe) || "%empty";
    })
    .join("/");
}

/** Hands out paths that stay distinct where letter case or Unicode form is ignored: the second `a` is `a~2`. */
export class DistinctPaths {
  private readonly uses = new Map<string, number>();

  claim(path: string): string {
    const folded = foldedName(path);
    const uses = (this.uses.get(folded) ?? 0) + 1;
    this.uses.set(folded, uses);
    return uses === 1 ? path : `${path}~${uses}`;
  }
}

function escapedEquals(value: string): string {
  return value.replaceAll("=", percentEncoded);
}

function shortened(name: string): string {
  if (Buffer.byteLength(name) <= MAX_NAME_BYTES) return name;
  const { read } = new TextEncoder().encodeInto(name, new Uint8Array(MAX_NAME_BYTES - 10));
  return `${name.slice(0, read)}~x${crc32(name).toString(16).padStart(8, "0")}`;
}
