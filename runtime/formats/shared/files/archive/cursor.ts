/**
 * Reads a solid archive member by member. A cursor that is closed stays open for a while, so that the next member goes
 * on from where the last one ended, and the archive is decompressed once.
 */
import type { ReadableFile } from "../../../../storage/index.js";
import { type Opener, outerFileOf, type StoredFile } from "../stored-file.js";
import { type ByteStream, skip } from "../streams.js";

export const IDLE_MS = 60_000;
/** As many as a plan reads side by side. */
const MAX_IDLE = 16;

interface Cursor {
  /** The archive and its version, and the same of the outermost one. */
  readonly key: string;
  readonly outerKey: string;
  readonly stream: ByteStream;
  position: number;
}

let idle: Cursor[] = [];
const expiry = setTimeout(() => closeIdle(() => true), IDLE_MS).unref();

export function keyOf({ path, size, version }: StoredFile): string {
  return JSON.stringify([path, size, version]);
}

/** Going back starts the archive again. */
export function openSolid(archive: StoredFile, opener: Opener): ReadableFile {
  const [key, outerKey] = [keyOf(archive), keyOf(outerFileOf(archive))];
  let current: Cursor | undefined;
  const release = (): void => {
    if (current) idle.push(current);
    current = undefined;
    closeIdle((cursor, index) => cursor.outerKey !== outerKey || index < idle.length - MAX_IDLE);
    expiry.refresh();
  };
  return {
    async read(into, position) {
      if (current && current.position > position) release();
      const cursor = current ??
        takeIdle(key, position) ?? { key, outerKey, stream: await opener.openBytes(archive), position: 0 };
      current = undefined;
      try {
        await skip(cursor.stream, position - cursor.position);
        const count = await cursor.stream.read(into);
        cursor.position = position + count;
        if (count < into.length) await cursor.stream.close();
        else current = cursor;
        return count;
      } catch (error) {
        await cursor.stream.close().catch(() => {});
        throw error;
      }
    },
    async close() {
      release();
      // A local file that has changed says so when it is closed, which the cursor is not.
      await (await opener.openStored({ ...outerFileOf(archive), copy: archive.copy })).close();
    },
  };
}

/** The cursor that is nearest before a position. */
function takeIdle(key: string, position: number): Cursor | undefined {
  const before = idle.filter((cursor) => cursor.key === key && cursor.position <= position);
  const [nearest] = before.sort((a, b) => b.position - a.position);
  idle = idle.filter((cursor) => cursor !== nearest);
  return nearest;
}

/** Nobody is reading these, so nobody needs their errors. */
function closeIdle(isDone: (cursor: Cursor, index: number) => boolean): void {
  const done = idle.filter(isDone);
  idle = idle.filter((cursor) => !done.includes(cursor));
  for (const { stream } of done) stream.close().catch(() => {});
}
