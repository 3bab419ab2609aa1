/** Turns a page into levels and values. The library decodes; this file only feeds it in the cheapest way. */
import { isUtf8 } from "node:buffer";
import type { DataReader, DecodedArray, Encoding, SchemaElement } from "hyparquet";
import { readDataPage } from "hyparquet/src/datapage.js";
import { readRleBitPackedHybrid } from "hyparquet/src/encoding.js";
import type { ColumnDecoder } from "hyparquet/src/types.js";
import { viewOf } from "../../codec/byte-buffer.js";
import { bufferOf } from "../compression/codec.js";
import type { Decompress } from "./codecs.js";
import type { StoredPage } from "./page-stream.js";

/** ASCII strings are slices of one string made from this many bytes. A slice that is kept pins it. */
const WINDOW_BYTES = 32 * 1024;
const NO_LEVELS = new Uint8Array(0);

/** The highest levels that a column's values can have. */
export interface Depth {
  readonly definition: number;
  readonly repetition: number;
}

export interface DataPage {
  /** Values and nulls. */
  readonly count: number;
  /** Each is empty if the column has no such levels. */
  readonly definitions: Uint8Array;
  readonly repetitions: Uint8Array;
  readonly encoding: Encoding;
  /** The values that are not null, still encoded. */
  readonly bytes: Uint8Array;
}

/** Undefined for a page that holds no rows. */
export function splitPage(page: StoredPage, depth: Depth, decompress: Decompress): DataPage | undefined {
  const { data_page_header: first, data_page_header_v2: second, uncompressed_page_size: size } = page.header;
  const header = first ?? second;
  if (header === undefined) return undefined;
  const { num_values: count, encoding } = header;
  const bytes = second ? page.bytes : inflate(page.bytes, size, decompress);
  const reader = { view: viewOf(bytes), offset: 0 };
  const repetitions = readLevels(reader, depth.repetition, count, second?.repetition_levels_byte_length);
  const definitions = readLevels(reader, depth.definition, count, second?.definition_levels_byte_length);
  const rest = bytes.subarray(reader.offset);
  const values = second && second.is_compressed !== false ? inflate(rest, size - reader.offset, decompress) : rest;
  return { count, definitions, repetitions, encoding, bytes: values };
}

export function inflate(bytes: Uint8Array, size: number, decompress: Decompress): Uint8Array {
  const raw = size === 0 ? NO_LEVELS : decompress(bytes, size);
  if (raw.length !== size) throw new Error(`a page has ${raw.length} bytes where its header says ${size}`);
  return raw;
}

export function bitWidthOf(highest: number): number {
  return 32 - Math.clz32(highest);
}

/** Physical values, with a view for each byte array. */
export function decodeValues(bytes: Uint8Array, count: number, encoding: Encoding, leaf: SchemaElement): DecodedArray {
  // With no path, the library expects no levels.
  const decoder = { type: leaf.type, element: leaf, schemaPath: [] as unknown } as ColumnDecoder;
  const header = {
    num_values: count,
    encoding,
    definition_level_encoding: "RLE",
    repetition_level_encoding: "RLE",
  } as const;
  return readDataPage(bytes, header, decoder).dataPage;
}

export function lookUp(bytes: Uint8Array, count: number, dictionary: ArrayLike<unknown>): unknown[] {
  const indexes = new Int32Array(count);
  if (bytes[0] > 0) readRleBitPackedHybrid({ view: viewOf(bytes), offset: 1 }, bytes[0], indexes, bytes.length - 1);
  const values = new Array(count);
  for (let at = 0; at < count; at++) {
    if (indexes[at] >= dictionary.length) throw new Error("a value is not in its column's dictionary");
    values[at] = dictionary[indexes[at]];
  }
  return values;
}

/** Plainly encoded strings, without a view and a call of the decoder for each. */
export function decodeTexts(page: Uint8Array, count: number): unknown[] {
  const bytes = bufferOf(page);
  const view = viewOf(page);
  const texts = new Array(count);
  let window = "";
  let windowStart = 0;
  for (let index = 0, end = 0; index < count; index++) {
    const start = end + 4;
    end = start + view.getUint32(end, true);
    if (end > bytes.length) throw new Error("a string runs past the end of its page");
    if (!isAsciiRange(view, start, end)) {
      texts[index] = textOf(bytes.subarray(start, end));
      continue;
    }
    if (end > windowStart + window.length) {
      windowStart = start;
      window = bytes.toString("latin1", start, Math.max(end, start + WINDOW_BYTES));
    }
    texts[index] = window.slice(start - windowStart, end - windowStart);
  }
  return texts;
}

/** Bytes that are not UTF-8 stay bytes, which makes their row a bad record. */
export function textOf(bytes: Uint8Array): string | Uint8Array {
  const text = bufferOf(bytes).toString();
  return text.includes("\ufffd") && !isUtf8(bytes) ? bytes : text;
}

function isAsciiRange(view: DataView, start: number, end: number): boolean {
  let seen = 0;
  let at = start;
  for (; at + 4 <= end; at += 4) seen |= view.getInt32(at, true);
  for (; at < end; at++) seen |= view.getUint8(at);
  return (seen & 0x80808080) === 0;
}

/** In the first version of a page, levels start with their length. */
function readLevels(reader: DataReader, highest: number, count: number, length: number | undefined): Uint8Array {
  if (highest === 0) {
    reader.offset += length ?? 0;
    return NO_LEVELS;
  }
  const levels = new Uint8Array(count);
  readRleBitPackedHybrid(reader, bitWidthOf(highest), levels, length);
  return levels;
}
