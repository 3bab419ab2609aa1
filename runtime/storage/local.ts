import { randomUUID } from "node:crypto";
import * as fs from "node:fs";
import { rm } from "node:fs/promises";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { childOf, codeOf, ignoringCodes, orUndefined, renameFile } from "../base/index.js";
import { publishFile } from "./local-publish.js";
import { checkVersion, versionOf } from "./local-version.js";
import type { FileInfo, Storage } from "./storage.js";

/** Local disk. Calls are synchronous where they can be: a trip through the thread pool costs more than most of them. */
export const localStorage: Storage = {
  stat: async (path) => statFile(path),
  list: async (folder) => namesIn(folder).flatMap((name) => statFile(childOf(folder, name)) ?? []),
  names: async (folder) => namesIn(folder),
  read: async (path) => unlessMissing(() => fs.readFileSync(path)),

  async open(path, { version } = {}) {
    const descriptor = fs.openSync(path, "r");
    try {
      if (version !== undefined) checkVersion(path, descriptor, version);
    } catch (error) {
      fs.closeSync(descriptor);
      throw error;
    }
    return {
      read: async (into, position) => readFully(descriptor, into, position),
      async close() {
        try {
          if (version !== undefined) checkVersion(path, descriptor, version);
        } finally {
          fs.closeSync(descriptor);
        }
      },
    };
  },

  async write(path, chunks) {
    const descriptor = fs.openSync(path, "w");
    try {
      for await (const chunk of chunks) writeFully(descriptor, chunk);
    } finally {
      fs.closeSync(descriptor);
    }
  },

  async publish(path, bytes, { durable = false } = {}) {
    const isNew = publishFile(path, bytes, durable);
    if (isNew && durable) await flush(dirname(path));
    return isNew;
  },

  async makeFolder(path, options) {
    fs.mkdirSync(path, { recursive: true, mode: options?.private ? 0o770 : 0o777 });
  },

  async remove(path, { via } = {}) {
    if (via === undefined) await rm(path, { recursive: true, force: true, maxRetries: 5, retryDelay: 20 });
    else unlessMissing(() => renameFile(path, join(via, randomUUID())));
  },

  async removeIfEmpty(folder) {
    orUndefined(() => fs.rmdirSync(folder), ignoringCodes("ENOENT", "ENOTEMPTY", "EEXIST", "EBUSY", "EPERM"));
  },

  async stage(localFile, staged) {
    if (localFile !== staged) fs.copyFileSync(localFile, staged);
    return staged;
  },

  async place(staged, final) {
    if (!fs.existsSync(dirname(final)) && fs.existsSync(staged)) fs.mkdirSync(dirname(final), { recursive: true });
    try {
      renameFile(staged, final);
    } catch (error) {
      if (codeOf(error) !== "ENOENT" || !fs.existsSync(final)) throw error;
    }
  },

  flush,
};

/** Reads until `into` is full or the file ends, and returns the count. */
export function readFully(descriptor: number, into: Uint8Array, position: number): number {
  let filled = 0;
  while (filled < into.length) {
    const count = fs.readSync(descriptor, into, filled, into.length - filled, position + filled);
    if (count === 0) break;
    filled += count;
  }
  return filled;
}

/** `writeSync` alone may write less than it is given. */
export function writeFully(descriptor: number, bytes: Uint8Array): void {
  for (let written = 0; written < bytes.length; ) written += fs.writeSync(descriptor, bytes, written);
}

/** Windows flushes only what is open for writing, which a folder cannot be. Some file systems flush no folder either. */
async function flush(path: string): Promise<void> {
  const isWindows = process.platform === "win32";
  if (isWindows && fs.statSync(path).isDirectory()) return;
  const descriptor = fs.openSync(path, isWindows ? "r+" : "r");
  try {
    await promisify(fs.fsync)(descriptor);
  } catch (error) {
    if (!fs.fstatSync(descriptor).isDirectory()) throw error;
    ignoringCodes("EINVAL", "ENOTSUP", "EBADF")(error);
  } finally {
    fs.closeSync(descriptor);
  }
}

function statFile(path: string): FileInfo | undefined {
  const stats = unlessMissing(() => fs.statSync(path, { throwIfNoEntry: false }));
  return stats && { path, folder: stats.isDirectory(), size: stats.size, version: versionOf(path, stats) };
}

function namesIn(folder: string): string[] {
  return unlessMissing(() => fs.readdirSync(folder)) ?? [];
}

function unlessMissing<Result>(action: () => Result): Result | undefined {
  return orUndefined(action, ignoringCodes("ENOENT", "ENOTDIR", "ELOOP"));
}
