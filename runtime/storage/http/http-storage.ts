import { codeOf, UsageError } from "../../errors.js";
import { RangedFile, readWholeFile } from "../ranged-file.js";
import { changedError } from "../remote.js";
import { withRetries } from "../retry.js";
import type { Storage } from "../storage.js";
import { download, isSameVersion, isValidated, labelOf } from "./download.js";

async function refuse(path: string): Promise<never> {
  throw new UsageError(`${labelOf(path)}: an HTTP address can only be read. Write to local disk, s3:// or webhdfs://.`);
}

/** Single files on a web server, for reading. */
export const httpStorage: Storage = {
  async stat(path) {
    try {
      const { body, size, version, ranges } = await withRetries(() => download(path, { start: 0, end: 1 }));
      await (ranges ? body.toArray().catch(() => {}) : body.destroy());
      return { path, folder: false, size: size ?? 0, version, ...(ranges ? {} : { sequential: true }) };
    } catch (error) {
      if (codeOf(error) === "ENOENT") return undefined;
      throw error;
    }
  },

  list: async () => [],
  names: async () => [],

  async open(path, { version, end: expectedEnd } = {}) {
    let expected = version;
    let started = false;
    const fetchRange = async (start: number, end: number): ReturnType<typeof download> => {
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
    return new RangedFile(labelOf(path), fetchRange, expectedEnd);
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
