/**
 * A map's output file is one index entry a reducer, then each reducer's blocks. An entry checks itself, so a reducer
 * reads nothing but its own entry and its own blocks.
 */
import { crc32 } from "node:zlib";

const FORMAT_VERSION = 1;
export const INDEX_ENTRY_BYTES = 32;
const CHECKSUM_AT = 28;

export interface Segment {
  readonly start: number;
  readonly bytes: number;
  readonly records: number;
}

export function encodeIndex(segments: readonly Omit<Segment, "start">[]): Buffer {
  const index = Buffer.alloc(segments.length * INDEX_ENTRY_BYTES);
  let start = index.length;
  segments.forEach(({ bytes, records }, partition) => {
    const entry = index.subarray(partition * INDEX_ENTRY_BYTES);
    entry.writeUInt32LE(FORMAT_VERSION, 0);
    entry.writeDoubleLE(start, 4);
    entry.writeDoubleLE(bytes, 12);
    entry.writeDoubleLE(records, 20);
    entry.writeUInt32LE(checksumOf(entry, partition), CHECKSUM_AT);
    start += bytes;
  });
  return index;
}

/** Undefined if the entry is damaged, or of another version. */
export function decodeIndexEntry(entry: Buffer, partition: number): Segment | undefined {
  if (entry.readUInt32LE(0) !== FORMAT_VERSION) return undefined;
  if (entry.readUInt32LE(CHECKSUM_AT) !== checksumOf(entry, partition)) return undefined;
  return { start: entry.readDoubleLE(4), bytes: entry.readDoubleLE(12), records: entry.readDoubleLE(20) };
}

function checksumOf(entry: Buffer, partition: number): number {
  return crc32(entry.subarray(0, CHECKSUM_AT), partition);
}
