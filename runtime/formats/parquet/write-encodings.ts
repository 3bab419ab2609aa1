/** Parquet's plain encoding, and its hybrid of runs and packed bits. */

import { type ByteBuffer, copyRange } from "../../codec/index.js";
import type { LeafValues } from "./leaf-writer.js";
import type { SchemaElement } from "./library.js";

const GROUP = 8;
/** A shorter run is packed: a reader takes longer over many short runs. */
const LEAST_RUN = 3 * GROUP;

export function writePlain(out: ByteBuffer, { count, numbers, data }: LeafValues, { type }: SchemaElement): void {
  if (data === undefined) {
    if (type === "BOOLEAN") packBits(out, new Int32Array(numbers.subarray(0, count)), 0, count, 1);
    else if (type === "INT64") writeInt64(out, numbers, count);
    else {
      const stored = type === "INT32" ? new Int32Array(numbers.subarray(0, count)) : numbers;
      out.append(new Uint8Array(stored.buffer, stored.byteOffset, count * stored.BYTES_PER_ELEMENT));
    }
  } else if (type === "BYTE_ARRAY") writeWithLengths(out, numbers, count, data);
  else out.append(data.contents());
}

/** Levels or a dictionary's indexes, of `width` bits each: at most 16. */
export function writeHybrid(out: ByteBuffer, values: Int32Array, width: number): void {
  let packedFrom = 0;
  for (let at = 0; at < values.length; ) {
    const value = values[at];
    let end = at + 1;
    while (end < values.length && values[end] === value) end++;
    if (end - at < LEAST_RUN) {
      at += GROUP;
      continue;
    }
    writePackedRun(out, values, packedFrom, at, width);
    writeVarint(out, 2 * (end - at));
    out.byte(value);
    if (width > 8) out.byte(value >> 8);
    at = end;
    packedFrom = end;
  }
  writePackedRun(out, values, packedFrom, values.length, width);
}

function writePackedRun(out: ByteBuffer, values: Int32Array, from: number, to: number, width: number): void {
  if (from === to) return;
  const groups = Math.ceil((to - from) / GROUP);
  writeVarint(out, 2 * groups + 1);
  const end = out.length + groups * width;
  packBits(out, values, from, to, width);
  while (out.length < end) out.byte(0);
}

function packBits(out: ByteBuffer, values: Int32Array, from: number, to: number, width: number): void {
  const size = Math.ceil(((to - from) * width) / 8);
  out.reserve(size);
  const { view } = out;
  let at = out.length;
  for (let index = from, bits = 0, used = 0; index < to; index++) {
    bits |= values[index] << used;
    view.setInt32(at, bits, true);
    used += width;
    at += used >> 3;
    bits >>>= used & ~7;
    used &= 7;
  }
  out.length += size;
}

function writeVarint(out: ByteBuffer, value: number): void {
  let rest = value;
  for (; rest > 0x7f; rest >>>= 7) out.byte(rest | 0x80);
  out.byte(rest);
}

function writeInt64(out: ByteBuffer, numbers: Float64Array, count: number): void {
  out.reserve(8 * count);
  const { view, length: start } = out;
  for (let index = 0; index < count; index++) {
    view.setInt32(start + 8 * index, numbers[index], true);
    view.setInt32(start + 8 * index + 4, Math.floor(numbers[index] * 2 ** -32), true);
  }
  out.length += 8 * count;
}

function writeWithLengths(out: ByteBuffer, ends: Float64Array, count: number, data: ByteBuffer): void {
  out.reserve(4 * count + data.length);
  const { view } = out;
  let at = out.length;
  for (let index = 0, start = 0; index < count; index++) {
    const end = ends[index] | 0;
    view.setInt32(at, end - start, true);
    copyRange(data.view, start, end, view, at + 4);
    at += 4 + end - start;
    start = end;
  }
  out.length = at;
}
