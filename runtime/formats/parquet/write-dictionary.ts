/** Finds the distinct values of a column, where they are few enough for a dictionary to pay. */

import { ByteBuffer } from "../../codec/index.js";
import type { LeafValues } from "./leaf-writer.js";

/** Beyond these, a dictionary saves too little. */
const MAX_DICTIONARY_BYTES = 1024 * 1024;
const MAX_DICTIONARY_VALUES = 32 * 1024;
const LEAST_REPEATS = 3;
/** The search ends early if this many distinct values come with hardly a repeat: random ones that fit have 14%. */
const TRIAL_VALUES = 8192;
const LEAST_TRIAL_REPEATS = TRIAL_VALUES / 32;
/** A column whose values collide this often is written plainly, which bounds the time. */
const MAX_PROBES = 64;

export interface Dictionary {
  readonly entries: LeafValues;
  readonly indexes: Int32Array;
}

/** Used again for each column, since the garbage collector is slow to free such arrays. */
const spare = {
  table: new Int32Array(4 * MAX_DICTIONARY_VALUES),
  entries: new Float64Array(MAX_DICTIONARY_VALUES),
  starts: new Int32Array(MAX_DICTIONARY_VALUES),
  lengths: new Int32Array(MAX_DICTIONARY_VALUES),
  indexes: new Int32Array(0),
  data: new ByteBuffer(),
};

/** The result is valid until the next call. */
export function dictionaryOf(values: LeafValues): Dictionary | undefined {
  const most = Math.min(MAX_DICTIONARY_VALUES, Math.floor(values.count / LEAST_REPEATS));
  if (most === 0) return undefined;
  // Each slot holds an index plus one.
  const table = spare.table.subarray(0, 2 ** (32 - Math.clz32(2 * most))).fill(0);
  const entries = spare.entries.subarray(0, most);
  if (spare.indexes.length < values.count) spare.indexes = new Int32Array(values.count);
  const indexes = spare.indexes.subarray(0, values.count);
  const data = values.data && spare.data;
  spare.data.length = 0;
  const count = data
    ? indexRanges(values.numbers, values.data.view, table, entries, data, indexes)
    : indexNumbers(wordsOf(values.numbers), table, wordsOf(entries), indexes);
  return count < 0 ? undefined : { entries: { count, numbers: entries, data }, indexes };
}

function wordsOf(numbers: Float64Array): Int32Array {
  return new Int32Array(numbers.buffer, numbers.byteOffset, 2 * numbers.length);
}

function isHopeless(size: number, seen: number, most: number): boolean {
  return size === most || (size === TRIAL_VALUES && seen < TRIAL_VALUES + LEAST_TRIAL_REPEATS);
}

/** Compares bits, which keeps the two zeros apart. Returns the number of entries, or -1. */
function indexNumbers(words: Int32Array, table: Int32Array, entries: Int32Array, indexes: Int32Array): number {
  const shift = Math.clz32(table.length - 1);
  let size = 0;
  for (let index = 0; index < indexes.length; index++) {
    const low = words[2 * index];
    const high = words[2 * index + 1];
    let slot = mix(mix(0, high), low) >>> shift;
    let entry = table[slot] - 1;
    for (let probes = 0; entry >= 0 && (entries[2 * entry] !== low || entries[2 * entry + 1] !== high); probes++) {
      if (probes === MAX_PROBES) return -1;
      slot = (slot + 1) & (table.length - 1);
      entry = table[slot] - 1;
    }
    if (entry < 0) {
      if (isHopeless(size, index, entries.length >> 1)) return -1;
      entry = size++;
      table[slot] = size;
      entries[2 * entry] = low;
      entries[2 * entry + 1] = high;
    }
    indexes[index] = entry;
  }
  return size;
}

function indexRanges(
  ends: Float64Array,
  view: DataView,
  table: Int32Array,
  entryEnds: Float64Array,
  data: ByteBuffer,
  indexes: Int32Array,
): number {
  const shift = Math.clz32(table.length - 1);
  const { starts, lengths } = spare;
  let size = 0;
  for (let index = 0, start = 0; index < indexes.length; index++) {
    const length = (ends[index] - start) | 0;
    let slot = hashOf(view, start, length) >>> shift;
    let entry = table[slot] - 1;
    for (let probes = 0; entry >= 0; probes++) {
      if (lengths[entry] === length && areEqual(view, start, starts[entry], length)) break;
      if (probes === MAX_PROBES) return -1;
      slot = (slot + 1) & (table.length - 1);
      entry = table[slot] - 1;
    }
    if (entry < 0) {
      if (isHopeless(size, index, entryEnds.length) || data.length + length > MAX_DICTIONARY_BYTES) return -1;
      entry = size++;
      table[slot] = size;
      starts[entry] = start;
      lengths[entry] = length;
      data.appendRange(view, start, start + length);
      entryEnds[entry] = data.length;
    }
    indexes[index] = entry;
    start += length;
  }
  return size;
}

function mix(hash: number, word: number): number {
  return Math.imul(hash ^ (hash >>> 15) ^ word, 0x9e3779b1);
}

/** The last 0 to 3 bytes of a range, as a word. It loads past them, into the buffer's slack at worst. */
function tailOf(view: DataView, start: number, length: number): number {
  return view.getInt32(start + (length & ~3), true) & ((1 << (8 * (length & 3))) - 1);
}

function hashOf(view: DataView, start: number, length: number): number {
  let hash = length;
  for (let at = 0; at + 4 <= length; at += 4) hash = mix(hash, view.getInt32(start + at, true));
  return mix(mix(hash, tailOf(view, start, length)), 0);
}

function areEqual(view: DataView, a: number, b: number, length: number): boolean {
  for (let at = 0; at + 4 <= length; at += 4) {
    if (view.getInt32(a + at, true) !== view.getInt32(b + at, true)) return false;
  }
  return tailOf(view, a, length) === tailOf(view, b, length);
}
