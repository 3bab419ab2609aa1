import { commonBytes, wordAt } from "../key-bytes.js";
import { keySize, RECORD_HEADER } from "../records.js";

const INSERTION_SORT_RECORDS = 40;
/** From this many records, three passes of 11 bits beat four of 8. */
const WIDE_DIGIT_RECORDS = 4096;
const SIGN = 1 << 31;

/** Two 32-bit numbers a record: four bytes of its key, then its offset. */
export type SortPairs = Int32Array;

const counts = new Int32Array(1 << 11);

/**
 * Orders the pairs from `start` to `end` by the first four bytes, from `known` on, in which their keys differ, and leaves
 * those bytes in the pairs. Equal words keep their order. Returns how many bytes ties now share, or -1 if all keys are equal.
 * The records stay where they are. `spare` must be as long as `pairs`.
 */
export function sortByWord(
  records: DataView,
  pairs: SortPairs,
  spare: SortPairs,
  start: number,
  end: number,
  known: number,
): number {
  const depth = firstDifference(records, pairs, start, end, known);
  if (depth < 0) return -1;
  loadWords(records, pairs, start, end, depth);
  if (end - start <= 2 * INSERTION_SORT_RECORDS) insertionSort(pairs, start, end);
  else radixSort(pairs, spare, start, end);
  return depth + 4;
}

/** Finishes what `sortByWord` began: sorts each stretch of ties by its next word, and so on until keys are equal. */
export function sortTies(
  records: DataView,
  pairs: SortPairs,
  spare: SortPairs,
  start: number,
  end: number,
  known: number,
): void {
  const stretches = [start, end, known];
  while (stretches.length > 0) {
    const shared = stretches.pop() as number;
    const last = stretches.pop() as number;
    for (let first = stretches.pop() as number, next = first + 2; next < last; first = next, next += 2) {
      if (pairs[next] !== pairs[first]) continue;
      next = endOfTies(pairs, next, last);
      const deeper = sortByWord(records, pairs, spare, first, next, shared);
      if (deeper >= 0) stretches.push(first, next, deeper);
    }
  }
}

/** Where the pairs that have the word of the one before `from` end. */
export function endOfTies(pairs: SortPairs, from: number, end: number): number {
  const word = pairs[from - 2];
  let at = from;
  while (at < end && pairs[at] === word) at += 2;
  return at;
}

/** The first byte, from `known` on, in which some keys differ; -1 if all are equal. */
function firstDifference(records: DataView, pairs: SortPairs, start: number, end: number, known: number): number {
  const rest = keySize(records, pairs[start + 1]) - known;
  if (rest <= 0) return -1;
  const same = sharedBytes(records, pairs, start, end, RECORD_HEADER + known, rest);
  return same === rest ? -1 : known + same;
}

// Each long loop is its own function: after on-stack replacement, V8 would deoptimize at the code that follows it.

/** How many bytes all records share from `skip` on, up to `limit`. */
function sharedBytes(
  records: DataView,
  pairs: SortPairs,
  start: number,
  end: number,
  skip: number,
  limit: number,
): number {
  const model = pairs[start + 1] + skip;
  let same = limit;
  for (let at = start + 3; at < end && same > 0; at += 2)
    same = commonBytes(records, model, records, pairs[at] + skip, same);
  return same;
}

/** Words are stored with their top bit flipped, so that signed order is byte order. */
function loadWords(records: DataView, pairs: SortPairs, start: number, end: number, depth: number): void {
  for (let at = start; at < end; at += 2) {
    const key = pairs[at + 1] + RECORD_HEADER;
    pairs[at] = wordAt(records, key + depth, key + keySize(records, key - RECORD_HEADER)) ^ SIGN;
  }
}

function insertionSort(pairs: SortPairs, start: number, end: number): void {
  for (let next = start + 2; next < end; next += 2) {
    const word = pairs[next];
    const record = pairs[next + 1];
    let at = next;
    for (; at > start && pairs[at - 2] > word; at -= 2) {
      pairs[at] = pairs[at - 2];
      pairs[at + 1] = pairs[at - 1];
    }
    pairs[at] = word;
    pairs[at + 1] = record;
  }
}

/** Lowest digit first, passing over the bits that all words share. */
function radixSort(pairs: SortPairs, spare: SortPairs, start: number, end: number): void {
  const differing = differingBits(pairs, start, end);
  const bits = end - start >= 2 * WIDE_DIGIT_RECORDS ? 11 : 8;
  const mask = (1 << bits) - 1;
  let from = pairs;
  let to = spare;
  for (let shift = 31 - Math.clz32(differing & -differing); shift < 32 && differing >>> shift !== 0; shift += bits) {
    countDigits(from, start, end, shift, mask);
    placeDigits(start, mask);
    distribute(from, to, start, end, shift, mask);
    const filled = to;
    to = from;
    from = filled;
  }
  if (from !== pairs) pairs.set(from.subarray(start, end), start);
}

function differingBits(pairs: SortPairs, start: number, end: number): number {
  const first = pairs[start];
  let bits = 0;
  for (let at = start; at < end; at += 2) bits |= pairs[at] ^ first;
  return bits;
}

function countDigits(from: SortPairs, start: number, end: number, shift: number, mask: number): void {
  counts.fill(0, 0, mask + 1);
  for (let at = start; at < end; at += 2) counts[((from[at] ^ SIGN) >>> shift) & mask] += 2;
}

/** Turns each digit's count into the place of its first pair. */
function placeDigits(start: number, mask: number): void {
  for (let digit = 0, place = start; digit <= mask; digit++) {
    const size = counts[digit];
    counts[digit] = place;
    place += size;
  }
}

function distribute(from: SortPairs, to: SortPairs, start: number, end: number, shift: number, mask: number): void {
  for (let at = start; at < end; at += 2) {
    const word = from[at];
    const digit = ((word ^ SIGN) >>> shift) & mask;
    const place = counts[digit];
    counts[digit] = place + 2;
    to[place] = word;
    to[place + 1] = from[at + 1];
  }
}
