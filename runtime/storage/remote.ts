/** Small things that the remote storages share. */

import { createReadStream } from "node:fs";
import { nameOf } from "../base/index.js";
import type { Chunks, FileInfo } from "./storage.js";

export function missingError(path: string): Error {
  return Object.assign(new Error(`${path} does not exist.`), { code: "ENOENT" });
}

/** The value of a `Range` header. `end` is exclusive, and may be infinite. */
export function rangeHeader(start: number, end: number): string {
  return `bytes=${start}-${Number.isFinite(end) ? end - 1 : ""}`;
}

/** Reads a `Content-Range` header such as `bytes 0-9/100`. */
export function parseContentRange(header: unknown): { start: number; end: number; size: number } | undefined {
  const match = /^bytes (\d+)-(\d+)\/(\d+)$/.exec(String(header));
  return match ? { start: Number(match[1]), end: Number(match[2]) + 1, size: Number(match[3]) } : undefined;
}

/** Copies chunks into parts that the caller may keep. All but the last are full, and there is at least one. */
export async function* splitIntoParts(chunks: Chunks, sizeOf: (index: number) => number): AsyncGenerator<Buffer> {
  let index = 0;
  let bytes = Buffer.allocUnsafe(sizeOf(index));
  let filled = 0;
  for await (const chunk of chunks) {
    for (let taken = 0; taken < chunk.length; ) {
      if (filled === bytes.length) {
        yield bytes;
        bytes = Buffer.allocUnsafe(sizeOf(++index));
        filled = 0;
      }
      const piece = chunk.subarray(taken, taken + bytes.length - filled);
      bytes.set(piece, filled);
      filled += piece.length;
      taken += piece.length;
    }
  }
  yield bytes.subarray(0, filled);
}

/** The only part, or else all of them. */
export async function wholeIfSmall(parts: AsyncGenerator<Buffer>): Promise<Buffer | AsyncGenerator<Buffer>> {
  const taken: Buffer[] = [(await parts.next()).value];
  const second = await parts.next();
  if (second.done) return taken[0];
  taken.push(second.value);
  return (async function* () {
    try {
      while (taken.length > 0) yield taken.shift() as Buffer;
      yield* parts;
    } finally {
      await parts.return(undefined);
    }
  })();
}

/** Opens the file only once it is read, so that nothing is left open if the upload never starts. */
export async function* chunksOfFile(path: string): AsyncGenerator<Uint8Array> {
  yield* createReadStream(path, { highWaterMark: 1024 * 1024 });
}

export function baseNamesOf(children: readonly FileInfo[]): string[] {
  return children.map(({ path }) => nameOf(path));
}
