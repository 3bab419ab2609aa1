/**
 * The shuffle's bytes. A record is its whole size and its key's size (32 bits each, little-endian), its key, its value.
 * On disk, whole records lie in blocks: the records' size and their CRC-32, then the records.
 */
import { crc32 } from "node:zlib";
import type { ByteBuffer } from "../codec/index.js";

export const RECORD_HEADER = 8;
export const BLOCK_HEADER = 8;
/** Blocks of this size stay in the processor's cache while they are worked on. */
export const BLOCK_BYTES = 64 * 1024;

/** Records in order, a block at a time. */
export interface RecordBlocks {
  /** Replaces the contents of `into` with one record or more. False at the end. `passed` counts those so far. */
  next(into: ByteBuffer, passed?: number): boolean;
}

export function recordSize(view: DataView, record: number): number {
  return view.getInt32(record, true);
}

export function keySize(view: DataView, record: number): number {
  return view.getInt32(record + 4, true);
}

/** Fills in the header of the record that ends at `end`. */
export function closeRecord(view: DataView, record: number, keyEnd: number, end: number): void {
  view.setInt32(record, end - record, true);
  view.setInt32(record + 4, keyEnd - record - RECORD_HEADER, true);
}

/** Fills in the header of the block that ends at `end`. */
export function closeBlock(buffer: ByteBuffer, block: number, end: number): void {
  buffer.view.setUint32(block, end - block - BLOCK_HEADER, true);
  buffer.view.setUint32(block + 4, crc32(buffer.bytes.subarray(block + BLOCK_HEADER, end)), true);
}

/** The size of a block with its header. */
export function blockSize(view: DataView, block: number): number {
  return BLOCK_HEADER + view.getUint32(block, true);
}

/** Whether `records` are those that the header at `block` describes. No block is empty, so zeroed bytes are damage. */
export function isIntact(view: DataView, block: number, records: Uint8Array): boolean {
  return records.length > 0 && view.getUint32(block + 4, true) === crc32(records);
}
