import { crc32 } from "node:zlib";
import type { ByteBuffer } from "../../codec/index.js";
import type { PageCompressor } from "./codecs.js";
import { bitWidthOf, dataPageHeader } from "./decode-page.js";
import type { LeafWriter } from "./leaf-writer.js";
import {
  ByteWriter,
  type ColumnChunk,
  type DecodedArray,
  type Encoding,
  type PageHeader,
  writePageHeader,
  writeRleBitPackedHybrid,
} from "./library.js";
import { boundsOf, dictionaryOf } from "./plain-values.js";

type PageKind = Pick<PageHeader, "type" | "data_page_header" | "dictionary_page_header">;

/** Appends a leaf's rows as one data page, after a dictionary where that pays. `offset` is the file's length so far. */
export function writeChunk(
  leaf: LeafWriter,
  rows: number,
  compressor: PageCompressor,
  out: ByteBuffer,
  offset: number,
): ColumnChunk {
  const { element, depth, values } = leaf;
  const start = out.length;
  const count = depth.definition === 0 ? rows : leaf.definitions.length;
  const nulls = leaf.definitions.contents().reduce((sum, level) => sum + (level < depth.definition ? 1 : 0), 0);
  const dictionary = dictionaryOf(values, count - nulls, element);
  const encoding: Encoding = dictionary ? "RLE_DICTIONARY" : "PLAIN";

  let rawBytes = 0;
  const writePage = (kind: PageKind, raw: Uint8Array): void => {
    const stored = compressor.compress(raw);
    const header = new ByteWriter();
    const sizes = { uncompressed_page_size: raw.length, compressed_page_size: stored.length };
    // The writer has its own copy of the reader's types, which knows fewer encodings.
    writePageHeader(header, { ...kind, ...sizes, crc: crc32(stored) | 0 } as Parameters<typeof writePageHeader>[1]);
    out.append(header.getBytes());
    out.append(stored);
    rawBytes += header.offset + raw.length;
  };
  const page = new ByteWriter();
  writeLevels(page, leaf.repetitions, depth.repetition);
  writeLevels(page, leaf.definitions, depth.definition);
  if (dictionary) {
    const header = { num_values: dictionary.size, encoding: "PLAIN" } as const;
    writePage({ type: "DICTIONARY_PAGE", dictionary_page_header: header }, dictionary.values.contents());
    const width = Math.max(1, bitWidthOf(dictionary.size - 1));
    page.appendUint8(width);
    writeRleBitPackedHybrid(page, dictionary.indexes, width);
  } else page.appendBytes(element.type === "BOOLEAN" ? packBits(values.contents()) : values.contents());
  const dataOffset = offset + out.length - start;
  writePage({ type: "DATA_PAGE", data_page_header: dataPageHeader(count, encoding) }, page.getBytes());

  return {
    file_offset: BigInt(offset),
    meta_data: {
      type: element.type ?? "BYTE_ARRAY",
      encodings: [...new Set<Encoding>(["PLAIN", "RLE", encoding])],
      path_in_schema: [...leaf.path],
      codec: compressor.codec,
      num_values: BigInt(count),
      total_uncompressed_size: BigInt(rawBytes),
      total_compressed_size: BigInt(out.length - start),
      data_page_offset: BigInt(dataOffset),
      dictionary_page_offset: dictionary && BigInt(offset),
      statistics: { ...boundsOf(dictionary?.values ?? values, element), null_count: BigInt(nulls) },
    },
  };
}

function writeLevels(page: ByteWriter, levels: ByteBuffer, highest: number): void {
  if (highest === 0) return;
  const lengthAt = page.offset;
  page.appendUint32(0);
  const length = writeRleBitPackedHybrid(page, levels.contents() as DecodedArray, bitWidthOf(highest));
  page.view.setUint32(lengthAt, length, true);
}

function packBits(bits: Uint8Array): Uint8Array {
  const packed = new Uint8Array(Math.ceil(bits.length / 8));
  for (let index = 0; index < bits.length; index++) packed[index >> 3] |= bits[index] << (index & 7);
  return packed;
}
