import type { ByteBuffer } from "../../codec/index.js";
import { BLOCK_BYTES, type RecordBlocks, recordSize } from "../records.js";
import { endOfTies, type SortPairs, sortByWord, sortTies } from "./radix-sort.js";

/** This many records are prefetched together. */
const WINDOW_RECORDS = 128;
const CACHE_LINE = 64;

/**
 * Sorts records that lie in memory, and copies them together so that whoever decodes them reads memory in order.
 *
 * All are sorted by one word at once. Ties are sorted a window at a time, just before they are copied, so that each
 * record is brought into the cache only once.
 */
export class SortedRecords implements RecordBlocks {
  /** Prefetch loads are stored here, so that the compiler does not eliminate them as dead code. */
  touched = 0;
  private readonly end: number;
  /** The bytes that ties share. */
  private readonly known: number;
  /**
   * Three positions in the pairs: copied up to the first, prefetched up to the second, fully sorted up to the third.
   */
  private at = 0;
  private cached = 0;
  private sorted: number;

  constructor(
    private readonly records: DataView,
    private readonly pairs: SortPairs,
    private readonly spare: SortPairs,
    count: number,
  ) {
    this.end = 2 * count;
    this.known = count > 1 ? sortByWord(records, pairs, spare, 0, this.end, 0) : -1;
    this.sorted = this.known < 0 ? this.end : 0;
  }

  next(into: ByteBuffer): boolean {
    into.length = 0;
    while (this.at < this.end && into.length < BLOCK_BYTES) {
      if (this.at === this.cached) this.prepareWindow();
      this.copy(into);
    }
    return into.length > 0;
  }

  private prepareWindow(): void {
    const { records, pairs, at, end } = this;
    const wanted = Math.min(end, at + 2 * WINDOW_RECORDS);
    const sorted = at < this.sorted ? this.sorted : endOfTies(pairs, wanted, end);
    this.cached = Math.min(sorted, at + 4 * WINDOW_RECORDS);
    this.touched ^= touch(records, pairs, at, this.cached);
    if (at === this.sorted) sortTies(records, pairs, this.spare, at, sorted, this.known);
    this.sorted = sorted;
  }

  private copy(into: ByteBuffer): void {
    const { records, pairs, cached } = this;
    let { at } = this;
    for (; at < cached && into.length < BLOCK_BYTES; at += 2) {
      const record = pairs[at + 1];
      into.appendRange(records, record, record + recordSize(records, record));
    }
    this.at = at;
  }
}

/** Prefetches the start of each record, then the rest of a short one. The hardware prefetcher handles long ones. */
function touch(records: DataView, pairs: SortPairs, start: number, end: number): number {
  let seen = 0;
  for (let at = start + 1; at < end; at += 2) seen ^= records.getInt8(pairs[at]);
  for (let at = start + 1; at < end; at += 2) {
    const record = pairs[at];
    const last = Math.min(recordSize(records, record), 3 * CACHE_LINE) - 1;
    seen ^= records.getInt8((record + last) | 0);
    for (let line = CACHE_LINE; line < last; line += CACHE_LINE) seen ^= records.getInt8((record + line) | 0);
  }
  return seen;
}
