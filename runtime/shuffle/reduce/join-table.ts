/** One side of a join in memory: encoded rows, found by their encoded keys. */
import type { ByteBuffer } from "../../codec/index.js";
import { commonBytes, hashKey, mix } from "../key-bytes.js";
import { keySize, RECORD_HEADER, recordSize } from "../records.js";

/** The index has from 2 to 4 slots a key. */
export const TABLE_BYTES_PER_ROW = 16;
const TABLE_SHARE = 0.25;
const FIRST_SLOTS = 1024;
/** An entry is a record whose size has been replaced by the position of the previous entry with the same key. */
const FIRST_ENTRY = 4;

/** The part of a task's memory that holds the tables and filters of its joins. */
export function tableBytesOf(taskMemory: number): number {
  return Math.min(2 ** 30, Math.floor(taskMemory * TABLE_SHARE));
}

export class JoinTable {
  private index = new Int32Array(FIRST_SLOTS);
  private keys = 0;

  /** With `keysOnly`, it holds each key once, and no values. */
  constructor(
    readonly entries: ByteBuffer,
    private readonly keysOnly: boolean,
  ) {
    entries.length = FIRST_ENTRY;
  }

  get bytes(): number {
    return this.entries.length + TABLE_BYTES_PER_ROW * this.keys;
  }

  add(records: ByteBuffer): void {
    const { entries } = this;
    for (let record = 0; record < records.length; record += recordSize(records.view, record)) {
      if (2 * ++this.keys > this.index.length) this.grow();
      const size = keySize(records.view, record);
      const slot = this.slotOf(records.view, record + RECORD_HEADER, size);
      const previous = this.index[slot];
      if (previous !== 0) this.keys--;
      if (previous !== 0 && this.keysOnly) continue;
      const entry = entries.length;
      entries.appendRange(
        records.view,
        record,
        record + (this.keysOnly ? RECORD_HEADER + size : recordSize(records.view, record)),
      );
      entries.view.setInt32(entry, previous, true);
      this.index[slot] = entry;
    }
  }

  /** The first entry with the key that `key` holds, or 0. */
  find(key: ByteBuffer): number {
    return this.index[this.slotOf(key.view, 0, key.length)];
  }

  /** Gives the first entry of each key. */
  eachKey(take: (entry: number) => void): void {
    for (const entry of this.index) if (entry !== 0) take(entry);
  }

  keyAt(entry: number): number {
    return entry + RECORD_HEADER;
  }

  next(entry: number): number {
    return this.entries.view.getInt32(entry, true);
  }

  valueAt(entry: number): number {
    return entry + RECORD_HEADER + keySize(this.entries.view, entry);
  }

  private slotOf(view: DataView, start: number, size: number): number {
    const { index } = this;
    const entries = this.entries.view;
    const mask = index.length - 1;
    // Mixed again, because the keys of one partition have the same remainder.
    let slot = mix(hashKey(view, start, start + size)) & mask;
    while (index[slot] !== 0 && commonBytes(view, start, entries, index[slot] + RECORD_HEADER, size) !== size)
      slot = (slot + 1) & mask;
    return slot;
  }

  private grow(): void {
    const old = this.index;
    const { view } = this.entries;
    this.index = new Int32Array(2 * old.length);
    for (const entry of old)
      if (entry !== 0) this.index[this.slotOf(view, entry + RECORD_HEADER, keySize(view, entry))] = entry;
  }
}

/** From 8 to 16 bits a key. */
export function filterBytesFor(keys: number): number {
  return 2 ** Math.ceil(Math.log2(Math.max(4, keys)));
}

/** A Bloom filter of encoded keys. A key's three bits lie in one word, so that a look-up costs one cache miss. */
export class KeyFilter {
  private readonly words: Int32Array;

  constructor(keys: number) {
    this.words = new Int32Array(filterBytesFor(keys) / 4);
  }

  add(records: ByteBuffer): void {
    const { view } = records;
    for (let record = 0; record < records.length; record += recordSize(view, record)) {
      const hash = hashKey(view, record + RECORD_HEADER, record + RECORD_HEADER + keySize(view, record));
      this.words[hash & (this.words.length - 1)] |= bitsOf(hash);
    }
  }

  mayHold(key: ByteBuffer): boolean {
    const hash = hashKey(key.view, 0, key.length);
    const bits = bitsOf(hash);
    return (this.words[hash & (this.words.length - 1)] & bits) === bits;
  }
}

function bitsOf(hash: number): number {
  const other = mix(hash);
  return (1 << other) | (1 << (other >>> 5)) | (1 << (other >>> 10));
}
