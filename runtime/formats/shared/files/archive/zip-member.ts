/** Decodes one member of a zip archive, and checks it against the archive's directory. */
import { crc32 } from "node:zlib";
import type { ReadableFile } from "../../../../storage/index.js";
import { cutShort, readChunk, type StoredBytes } from "../../compression/codec.js";
import { type Codec, DamagedDataError, loadCodec } from "../../compression/index.js";
import { rawDeflate } from "../../compression/zlib.js";
import type { Member } from "../stored-file.js";

export const STORED = 0;
const CHUNK_BYTES = 256 * 1024;
const HEADER_BYTES = 30;
const HEADER_SIGNATURE = 0x04034b50;

/** By the number of the method. */
const CODECS: Readonly<Record<number, () => Promise<Pick<Codec, "stream">>>> = {
  [STORED]: async () => ({ stream: copy }),
  8: async () => rawDeflate,
  12: () => loadCodec("bzip2"),
  93: () => loadCodec("zstd"),
  95: () => loadCodec("xz"),
};
const OTHER_METHODS: Readonly<Record<number, string>> = { 9: "Deflate64", 14: "LZMA", 98: "PPMd" };

export function faultOfMethod(method: number): string | undefined {
  if (method in CODECS) return undefined;
  return `is compressed with ${OTHER_METHODS[method] ?? `zip's method ${method}`}, which Millrace cannot read`;
}

/** Where the member's bytes start, behind its header. */
export async function findData(archive: ReadableFile, { offset }: Member): Promise<number> {
  const header = Buffer.alloc(HEADER_BYTES);
  await archive.read(header, offset);
  if (header.readUInt32LE(0) !== HEADER_SIGNATURE) throw new DamagedDataError(`there is no header at byte ${offset}`);
  return offset + HEADER_BYTES + header.readUInt16LE(26) + header.readUInt16LE(28);
}

export async function* decodeMember(
  stored: StoredBytes,
  zip: NonNullable<Member["zip"]>,
  size: number,
): AsyncGenerator<Uint8Array> {
  let [checksum, left] = [0, size];
  if (size === 0) return;
  for await (const chunk of (await CODECS[zip.method]()).stream(stored, zip.storedSize)) {
    if (chunk.length === 0) continue;
    checksum = crc32(chunk, checksum);
    left -= chunk.length;
    if (left < 0) throw new DamagedDataError("incorrect length check");
    if (left === 0 && checksum !== zip.crc32) throw new DamagedDataError("incorrect data check");
    yield chunk;
  }
  if (left > 0) throw cutShort();
}

async function* copy(stored: StoredBytes, size: number): AsyncGenerator<Uint8Array> {
  for (let left = size; left > 0; left -= CHUNK_BYTES) yield await readChunk(stored, Math.min(left, CHUNK_BYTES));
}
