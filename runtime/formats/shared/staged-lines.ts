/**
 * The files that tasks write for an output that is loaded at commit: a line that names the format and its version,
 * one line a record, and an end mark. A file that was cut short is refused before any of it is used.
 */

import { MillraceError } from "../../base/index.js";
import type { ByteBuffer } from "../../codec/index.js";
import { readAt, storageFor } from "../../storage/index.js";
import type { RecordWriter } from "../format.js";

const NEWLINE = 10;
const END_MARK = Buffer.from("\\.\n");
const READ_BYTES = 256 * 1024;

/** `lines` appends each record with its newline. */
export function stagedWriter(out: ByteBuffer, format: string, lines: RecordWriter): RecordWriter {
  out.append(headerOf(format));
  return { write: (key, value) => lines.write(key, value), close: () => out.append(END_MARK) };
}

/** The records of the files, in order, in blocks of whole lines. */
export function stagedBlocks(parts: readonly string[], format: string): AsyncGenerator<Buffer> {
  return wholeLines(readBodies(parts, headerOf(format)));
}

/** Cuts a stream of lines, each ended by a newline, at line ends only. */
export async function* wholeLines(chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  let held: Buffer[] = [];
  for await (const chunk of chunks) {
    const end = chunk.lastIndexOf(NEWLINE) + 1;
    if (end > 0) {
      yield held.length === 0 ? chunk.subarray(0, end) : Buffer.concat([...held, chunk.subarray(0, end)]);
      held = [];
    }
    if (end < chunk.length) held.push(chunk.subarray(end));
  }
}

function headerOf(format: string): Buffer {
  return Buffer.from(`millrace ${format}\n`);
}

async function* readBodies(parts: readonly string[], header: Buffer): AsyncGenerator<Buffer> {
  for (const path of parts) {
    const damaged = new MillraceError(`${path}, which holds rows to load, is missing or damaged. Run the job again.`);
    const storage = await storageFor(path);
    const end = ((await storage.stat(path))?.size ?? 0) - END_MARK.length;
    if (end < header.length) throw damaged;
    const file = await storage.open(path);
    const read = async (position: number, length: number): Promise<Buffer> => {
      const bytes = await readAt(file, position, length);
      return bytes.length < length ? Promise.reject(damaged) : bytes;
    };
    try {
      if (!END_MARK.equals(await read(end, END_MARK.length))) throw damaged;
      if (!header.equals(await read(0, header.length))) throw damaged;
      for (let at = header.length; at < end; at += READ_BYTES) yield await read(at, Math.min(READ_BYTES, end - at));
    } finally {
      await file.close();
    }
  }
}
