/** Turns a page into levels and values. The library knows the values' encodings. */

import { viewOf } from "../../codec/index.js";
import { copyOf, type Decompress } from "./codecs.js";
import {
  type ColumnDecoder,
  type DataReader,
  type DecodedArray,
  type Encoding,
  readDataPage,
  readVarInt,
  type SchemaElement,
} from "./library.js";
import type { StoredPage } from "./page-stream.js";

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

/** Undefined for a page that holds no rows. `most` is how many values and nulls the column has left. */
export function splitPage(page: StoredPage, depth: Depth, most: number, decompress: Decompress): DataPage | undefined {
  const { data_page_header: first, data_page_header_v2: second, uncompressed_page_size: size } = page.header;
  const header = first ?? second;
  if (header === undefined) return undefined;
  const { num_values: count, encoding } = header;
  if (!(count >= 0 && count <= most)) throw new Error("a page has more values than its column");
  const bytes = second ? page.bytes : inflate(page.bytes, size, decompress);
  const reader = { view: viewOf(bytes), offset: 0 };
  const repetitions = readLevels(reader, depth.repetition, count, second?.repetition_levels_byte_length);
  const definitions = readLevels(reader, depth.definition, count, second?.definition_levels_byte_length);
  const rest = bytes.subarray(reader.offset);
  const isStored = second?.is_compressed === false;
  const values = !second ? rest : isStored ? copyOf(rest) : inflate(rest, size - reader.offset, decompress);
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

export function dataPageHeader(count: number, encoding: Encoding) {
  return { num_values: count, encoding, definition_level_encoding: "RLE", repetition_level_encoding: "RLE" } as const;
}

/** Physical values, with a view for each byte array. */
export function decodeValues(bytes: Uint8Array, count: number, encoding: Encoding, leaf: SchemaElement): DecodedArray {
  // With no path, the library expects no levels.
  const decoder = { type: leaf.type, element: leaf, schemaPath: [] as unknown } as ColumnDecoder;
  const values = readDataPage(bytes, dataPageHeader(count, encoding), decoder).dataPage;
  if (values.length < count) throw new Error("a page has too few values");
  return values;
}

/** In the first version of a page, levels start with their length. */
function readLevels(reader: DataReader, highest: number, count: number, length: number | undefined): Uint8Array {
  if (highest === 0) {
    reader.offset += length ?? 0;
    return NO_LEVELS;
  }
  const { view } = reader;
  if (length === undefined) reader.offset += 4;
  const end = reader.offset + (length ?? view.getUint32(reader.offset - 4, true));
  const width = bitWidthOf(highest);
  const levels = new Uint8Array(count);
  for (let from = 0; from < count; ) {
    const header = readVarInt(reader);
    const to = Math.min(count, from + (header >>> 1) * (header & 1 ? 8 : 1));
    if (header & 1) unpackLevels(reader, width, levels, from, to);
    else levels.fill(view.getUint8(reader.offset++), from, to);
    from = to;
  }
  reader.offset = end;
  return levels;
}

/** A level has at most 8 bits. */
function unpackLevels(reader: DataReader, width: number, levels: Uint8Array, from: number, to: number): void {
  const { view } = reader;
  const mask = (1 << width) - 1;
  let { offset } = reader;
  for (let at = from, bits = 0, held = 0; at < to; at++) {
    if (held < width) {
      bits |= view.getUint8(offset++) << held;
      held += 8;
    }
    levels[at] = bits & mask;
    bits >>= width;
    held -= width;
  }
  reader.offset = offset;
}
