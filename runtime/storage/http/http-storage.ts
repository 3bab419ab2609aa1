import { ignoringCodes, sha256, UsageError, withRetries } from "../../base/index.js";
import { type FetchRange, RangedFile, readWholeFile } from "../ranged-file.js";
import type { FileInfo, Storage } from "../storage.js";
import { changedError, HASH_LIKE, isSameVersion } from "../version.js";
import { download, isValidated, labelOf } from "./download.js";

/**
 * Most web servers make their entity tag from a file's size and date, which a new file can share with the old. Unless
 * the tag looks like a hash, a version therefore ends with this mark and a digest of both ends of the file.
 */
const DIGEST_MARK = "|#";
const END_BYTES = 16 * 1024;

async function refuse(path: string): Promise<never> {
  throw new UsageError(`${labelOf(path)}: an HTTP address can only be read. Write to local disk, s3:// or webhdfs://.`);
}

/** Single files on a web server, for reading. */
export const httpStorage: Storage = {
  stat: (path) => probe(path).catch(ignoringCodes("ENOENT")),

  list: async () => [],
  names: async () => [],

  async open(path, { version, end } = {}) {
    const [told, digest] = version?.split(DIGEST_MARK) ?? [];
    return new RangedFile(labelOf(path), rangeFetcher(path, told), end, async () => {
      if (digest !== undefined && (await digestEnds(path, told)) !== digest) throw changedError(labelOf(path));
    });
  },

  read: (path) => readWholeFile(labelOf(path), () => download(path)),

  write: refuse,
  publish: refuse,
  makeFolder: refuse,
  remove: refuse,
  removeIfEmpty: refuse,
  stage: (_localFile, staged) => refuse(staged),
  place: (_token, final) => refuse(final),
};

async function probe(path: string): Promise<FileInfo> {
  const { body, size, version, ranges } = await withRetries(() => download(path, { start: 0, end: 1 }));
  await (ranges ? body.toArray().catch(() => {}) : body.destroy());
  if (!ranges) return { path, folder: false, size: size ?? 0, version, sequential: true };
  const digest = HASH_LIKE.test(version) ? "" : DIGEST_MARK + (await digestEnds(path, version));
  return { path, folder: false, size: size ?? 0, version: version + digest };
}

/** Every range comes from one version of the file: the given one, or else the first that is read. */
function rangeFetcher(path: string, version?: string): FetchRange {
  let expected = version;
  let started = false;
  return async (start, end) => {
    const reply = await download(path, { start, end });
    const unverifiable = started && start > 0 && !reply.ranges && !isValidated(reply.version);
    expected ??= reply.version;
    started = true;
    if (isSameVersion(expected, reply.version) && !unverifiable) return reply;
    reply.body.destroy();
    // A plain error is not retried here, but the task is, and it reads the file from its start.
    if (unverifiable) throw new Error(`${labelOf(path)}: the download broke off, and the server cannot resume it.`);
    throw changedError(labelOf(path));
  };
}

async function digestEnds(path: string, version: string): Promise<string> {
  const size = Number.parseInt(version, 10) || 0;
  const ends = Buffer.alloc(Math.min(size, 2 * END_BYTES));
  const head = size === ends.length ? size : END_BYTES;
  const file = new RangedFile(labelOf(path), rangeFetcher(path, version));
  try {
    await file.read(ends.subarray(0, head), 0);
    await file.read(ends.subarray(head), size - END_BYTES);
  } finally {
    await file.close();
  }
  return sha256(ends).slice(0, 16);
}
