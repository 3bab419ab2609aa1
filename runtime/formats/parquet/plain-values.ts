/** Dictionaries and bounds, worked out from a column's plainly encoded bytes so that no value becomes an object again. */

import { ByteBuffer, signedOf } from "../../codec/index.js";
import { INT128_BYTES } from "./leaf-writer.js";
import type { SchemaElement, Statistics } from "./library.js";

/** Beyond these, a dictionary saves too little. */
const MAX_DICTIONARY_BYTES = 1024 * 1024;
const MAX_DICTIONARY_VALUES = 32 * 1024;
const LEAST_REPEATS = 3;
/** A column whose values collide this often is written plainly, which bounds the time. */
const MAX_PROBES = 64;

export interface Dictionary {
  readonly values: ByteBuffer;
  readonly size: number;
  readonly indexes: Int32Array;
}

export function dictionaryOf(plain: ByteBuffer, count: number, { type }: SchemaElement): Dictionary | undefined {
  const most = Math.min(MAX_DICTIONARY_VALUES, Math.floor(count / LEAST_REPEATS));
  if (type === "BOOLEAN" || most === 0) return undefined;
  const { view } = plain;
  const shift = Math.clz32(4 * most);
  /** Each entry is an index plus one. */
  const table = new Int32Array(2 ** (32 - shift));
  const starts = new Int32Array(most);
  const indexes = new Int32Array(count);
  const values = new ByteBuffer();
  let size = 0;
  for (let index = 0, start = 0; index < count; index++) {
    const length = lengthAt(view, start, type);
    let slot = hashOf(view, start, length) >>> shift;
    for (let probes = 0; table[slot] !== 0 && !areEqual(view, start, starts[table[slot] - 1], length); probes++) {
      if (probes === MAX_PROBES) return undefined;
      slot = (slot + 1) & (table.length - 1);
    }
    if (table[slot] === 0) {
      if (size === most || values.length + length > MAX_DICTIONARY_BYTES) return undefined;
      starts[size] = start;
      table[slot] = ++size;
      values.appendRange(view, start, start + length);
    }
    indexes[index] = table[slot] - 1;
    start += length;
  }
  return { values, size, indexes };
}

/** The least and greatest value, by which readers skip row groups. */
export function boundsOf(plain: ByteBuffer, { type, converted_type: annotation }: SchemaElement): Statistics {
  if (plain.length === 0 || type === "BOOLEAN" || annotation === "JSON") return {};
  const { view } = plain;
  const unsigned = annotation?.startsWith("UINT") ?? false;
  const isLess = orderOf(view, type, unsigned);
  let least = 0;
  let greatest = 0;
  for (let at = 0; at < plain.length; at += lengthAt(view, at, type)) {
    if (isLess(at, least)) least = at;
    else if (isLess(greatest, at)) greatest = at;
  }
  const valueAt = (at: number, zero: number) => {
    if (type === "DOUBLE") return view.getFloat64(at, true) || zero;
    if (type === "INT32") return view.getInt32(at, true);
    if (type === "INT64") return view.getBigInt64(at, true);
    if (type === "FIXED_LEN_BYTE_ARRAY") return BigInt(signedOf(plain.bytes.subarray(at, at + INT128_BYTES)));
    return new Uint8Array(plain.bytes.subarray(at + 4, at + lengthAt(view, at, type)));
  };
  return { min_value: valueAt(least, -0), max_value: valueAt(greatest, 0) };
}

function lengthAt(view: DataView, at: number, type: SchemaElement["type"]): number {
  if (type === "BYTE_ARRAY") return 4 + view.getInt32(at, true);
  return type === "INT32" ? 4 : type === "FIXED_LEN_BYTE_ARRAY" ? INT128_BYTES : 8;
}

function orderOf(view: DataView, type: SchemaElement["type"], unsigned: boolean): (a: number, b: number) => boolean {
  const flip = unsigned ? 1 << 31 : 0;
  const word = (at: number): number => view.getInt32(at, true) ^ flip;
  if (type === "DOUBLE") return (a, b) => view.getFloat64(a, true) < view.getFloat64(b, true);
  if (type === "INT32") return (a, b) => word(a) < word(b);
  if (type === "INT64")
    return (a, b) => (word(a + 4) - word(b + 4) || view.getUint32(a, true) - view.getUint32(b, true)) < 0;
  if (type === "FIXED_LEN_BYTE_ARRAY") {
    return (a, b) => {
      let difference = view.getInt32(a) - view.getInt32(b);
      for (let at = 4; difference === 0 && at < INT128_BYTES; at += 4)
        difference = view.getUint32(a + at) - view.getUint32(b + at);
      return difference < 0;
    };
  }
  return (a, b) => {
    const shared = Math.min(word(a), word(b));
    for (let at = 4; at < 4 + shared; at++) {
      const difference = view.getUint8(a + at) - view.getUint8(b + at);
      if (difference !== 0) return difference < 0;
    }
    return word(a) < word(b);
  };
}

/** Every value has at least four bytes. The last word may overlap the one before. */
function hashOf(view: DataView, start: number, length: number): number {
  const last = start + length - 4;
  let hash = Math.imul(view.getInt32(last, true), 0x85ebca6b);
  for (let at = start; at < last; at += 4) hash = Math.imul(hash ^ (hash >>> 15) ^ view.getInt32(at, true), 0x9e3779b1);
  return Math.imul(hash ^ (hash >>> 15), 0x85ebca6b);
}

function areEqual(view: DataView, a: number, b: number, length: number): boolean {
  const last = length - 4;
  for (let at = 0; at < last; at += 4) if (view.getInt32(a + at, true) !== view.getInt32(b + at, true)) return false;
  return view.getInt32(a + last, true) === view.getInt32(b + last, true);
}
