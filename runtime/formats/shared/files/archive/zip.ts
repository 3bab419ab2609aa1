/** Lists a zip archive from the directory at its end. */

import { isUtf8 } from "node:buffer";
import { type Entry, fromRandomAccessReaderPromise, getFileNameLowLevel, RandomAccessReader } from "yauzl";
import { messageOf } from "../../../../base/index.js";
import { type ReadableFile, readAt } from "../../../../storage/index.js";
import { DamagedDataError, UnreadableDataError } from "../../compression/index.js";
import { OPENER } from "../bytes.js";
import type { StoredFile } from "../stored-file.js";
import { type Listed, normalName } from "./listed.js";
import { openAnywhere } from "./open.js";
import { faultOfMethod } from "./zip-member.js";

const UTF8_FLAG = 0x800;
const ENTRY_SIGNATURE = "PK\x01\x02";
/** The kind of file, in the Unix mode that the top half of an entry's attributes may hold. */
const LINK_KIND = 0xa;

export async function* listMembers(archive: StoredFile): AsyncGenerator<Listed> {
  const file = await openAnywhere(archive, OPENER);
  const reader = new Reader(file);
  try {
    const zip = await fromRandomAccessReaderPromise(reader, file.size, { decodeStrings: false });
    for await (const entry of zip.eachEntry()) {
      const name = nameOf(entry);
      if (name.endsWith("/")) continue;
      const { compressionMethod: method, compressedSize: storedSize, crc32 } = entry;
      const member = { archive, offset: entry.relativeOffsetOfLocalHeader, zip: { method, storedSize, crc32 } };
      yield { name: normalName(name), size: entry.uncompressedSize, member, sequential: true, fault: faultOf(entry) };
    }
    // Some writers let the count of entries wrap round at 65,536.
    const next = await readAt(file, Number(zip.readEntryCursor), ENTRY_SIGNATURE.length);
    if (next.toString("latin1") === ENTRY_SIGNATURE) {
      throw new UnreadableDataError("holds more files than it says. Unpack it, or make it again with zip or tar");
    }
  } catch (cause) {
    if (cause === reader.failure || cause instanceof DamagedDataError) throw cause;
    throw new DamagedDataError(messageOf(cause).replace(/\.$/, ""), { cause });
  } finally {
    await file.close();
  }
}

/** macOS and Linux write UTF-8 and do not say so. */
function nameOf({ generalPurposeBitFlag: flags, fileNameRaw, extraFields }: Entry): string {
  return getFileNameLowLevel(isUtf8(fileNameRaw) ? flags | UTF8_FLAG : flags, fileNameRaw, extraFields, false);
}

function faultOf(entry: Entry): string | undefined {
  if (entry.isEncrypted()) return "is encrypted";
  return entry.externalFileAttributes >>> 28 === LINK_KIND ? "is a link" : faultOfMethod(entry.compressionMethod);
}

class Reader extends RandomAccessReader {
  /** The storage's own error, as opposed to one about the archive. */
  failure: unknown;

  constructor(private readonly file: ReadableFile) {
    super();
  }

  override read(
    into: Buffer,
    at: number,
    length: number,
    position: number,
    done: (error: Error | null, count?: number) => void,
  ): void {
    this.file.read(into.subarray(at, at + length), position).then(
      (count) => done(null, count),
      (error) => {
        this.failure = error;
        done(error);
      },
    );
  }
}
