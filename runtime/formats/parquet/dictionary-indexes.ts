/** Decodes the runs of a page of dictionary indexes. The library takes a byte at a time, which is several times slower. */
import { viewOf } from "../../codec/index.js";
import { readRleBitPackedHybrid, readVarInt } from "./library.js";

/** An index of up to this many bits lies within one 32-bit word, at whatever bit it starts. */
const MAX_QUICK_WIDTH = 25;
const WORD_BYTES = 4;

/** The page starts with the width of an index. */
export function readIndexes(page: Uint8Array, count: number): Int32Array {
  const indexes = new Int32Array(count);
  const [width = 0] = page;
  if (width > MAX_QUICK_WIDTH)
    readRleBitPackedHybrid({ view: viewOf(page), offset: 1 }, width, indexes, page.length - 1);
  if (width === 0 || width > MAX_QUICK_WIDTH) return indexes;
  const padded = new Uint8Array(page.length + WORD_BYTES);
  padded.set(page);
  const reader = { view: viewOf(padded), offset: 1 };
  for (let from = 0; from < count; ) {
    const header = readVarInt(reader);
    const isPacked = (header & 1) === 1;
    const length = Math.min((header >>> 1) * (isPacked ? 8 : 1), count - from);
    const start = reader.offset;
    reader.offset += Math.ceil(((isPacked ? length : 1) * width) / 8);
    if (reader.offset > page.length) throw new Error("a page has too few values");
    if (isPacked) unpack(reader.view, start, width, indexes, from, from + length);
    else indexes.fill(reader.view.getInt32(start, true) & ((1 << width) - 1), from, from + length);
    from += length;
  }
  return indexes;
}

function unpack(view: DataView, start: number, width: number, into: Int32Array, from: number, to: number): void {
  const mask = (1 << width) - 1;
  for (let index = from, at = start, bit = 0; index < to; index++) {
    into[index] = (view.getInt32(at, true) >>> bit) & mask;
    at += (bit + width) >> 3;
    bit = (bit + width) & 7;
  }
}
