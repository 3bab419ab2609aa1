/** Decodes the runs of a page of dictionary indexes. The library takes a byte at a time, which is several times slower. */
import { viewOf } from "../../codec/index.js";
import { readRleBitPackedHybrid, readVarInt } from "./library.js";

/** An index of up to this many bits lies within one 32-bit word, at whatever bit it starts. */
const MAX_QUICK_WIDTH = 25;
const WORD_BYTES = 4;

/** The page starts with the width of an index. `size` is the dictionary's. */
export function readIndexes(page: Uint8Array, count: number, size: number): Int32Array {
  const indexes = new Int32Array(count);
  const [width = 0] = page;
  let fits = size > 0;
  if (width > MAX_QUICK_WIDTH) {
    readRleBitPackedHybrid({ view: viewOf(page), offset: 1 }, width, indexes, page.length - 1);
    fits = indexes.every((index) => index >>> 0 < size);
  } else if (width > 0) fits = readRuns(page, width, size, indexes);
  if (!fits) throw new Error("a value is not in the dictionary");
  return indexes;
}

/** False at an index that is not below `size`. */
function readRuns(page: Uint8Array, width: number, size: number, into: Int32Array): boolean {
  const padded = Buffer.concat([page], page.length + WORD_BYTES);
  const reader = { view: viewOf(padded), offset: 1 };
  for (let from = 0; from < into.length; ) {
    const header = readVarInt(reader);
    const isPacked = (header & 1) === 1;
    const to = Math.min(from + (header >>> 1) * (isPacked ? 8 : 1), into.length);
    const packedEnd = isPacked ? to : from + 1;
    const start = reader.offset;
    reader.offset += Math.ceil(((packedEnd - from) * width) / 8);
    if (reader.offset > page.length) throw new Error("a page has too few values");
    if (!unpack(reader.view, start, width, size, into, from, packedEnd)) return false;
    if (!isPacked) into.fill(into[from], from, to);
    from = to;
  }
  return true;
}

function unpack(
  view: DataView,
  start: number,
  width: number,
  size: number,
  into: Int32Array,
  from: number,
  to: number,
): boolean {
  const mask = (1 << width) - 1;
  for (let at = from, byte = start, bit = 0; at < to; at++) {
    const index = (view.getInt32(byte, true) >> bit) & mask;
    if (index >= size) return false;
    into[at] = index;
    byte += (bit + width) >> 3;
    bit = (bit + width) & 7;
  }
  return true;
}
