import { ByteBuffer } from "../codec/byte-buffer.js";
import { commonBytes, hashKey } from "./key-bytes.js";

/** A key of up to this many bytes lies in its entry's four words, with its size in the last byte. */
const INLINE_KEY_BYTES = 15;
const KEY_WORDS = 4;
/** The last word of any other key's entry. The first three are its hash, its size and its place in `longKeys`. */
const LONG_KEY = -1;
/** An index slot holds its entry's number, counted from 1, below eight bits of its hash. */
const ENTRY_MASK = 0xffffff;
const FIRST_INDEX_SLOTS = 4096;
/** The index has from 2 to 4 slots an entry, and more while it is small enough to stay in cache. */
const INDEX_BYTES_PER_ENTRY = 16;
const SPARSE_INDEX_SLOTS = 1 << 17;

/** For each size of an inline key, the bits of each word that belong to it. */
const MASKS = Int32Array.from({ length: (INLINE_KEY_BYTES + 1) * KEY_WORDS }, (_, at) => {
  const bytes = Math.max(0, Math.min(4, (at >> 2) - 4 * (at & 3)));
  return 2 ** (8 * bytes) - 1;
});

/**
 * The combiner's hash table, from encoded keys to a few numbers each.
 *
 * Entries lie in the order of their first appearance, which puts frequent keys together, and a key shares its cache
 * line with its numbers. Short keys are hashed and compared without a loop, and so without a mispredicted branch.
 */
export class KeyTable {
  size = 0;
  /** The entries' numbers: see `slotOf`. */
  readonly slots: Float64Array;
  private readonly words: Int32Array;
  private readonly entries: DataView;
  /** The words in an entry. */
  private readonly stride: number;
  private readonly budget: number;
  private readonly longKeys = new ByteBuffer();
  private index = new Int32Array(FIRST_INDEX_SLOTS);

  /** Each entry has `width` numbers. The table takes `budget` bytes, and `margin` more entries once it is full. */
  constructor(arena: ByteBuffer, width: number, budget: number, margin: number) {
    this.stride = KEY_WORDS + 2 * width;
    this.budget = budget;
    const capacity = Math.ceil(budget / (4 * this.stride + INDEX_BYTES_PER_ENTRY)) + margin;
    arena.reserve(4 * this.stride * capacity);
    this.entries = arena.view;
    this.words = new Int32Array(arena.bytes.buffer, 0, this.stride * capacity);
    this.slots = new Float64Array(arena.bytes.buffer, 0, (this.stride / 2) * capacity);
  }

  get full(): boolean {
    const bytes = this.size * (4 * this.stride + INDEX_BYTES_PER_ENTRY) + 2 * this.longKeys.length;
    return bytes >= this.budget || this.size > ENTRY_MASK / 2;
  }

  /** Where an entry's numbers start in `slots`. */
  slotOf(entry: number): number {
    return (entry * this.stride + KEY_WORDS) >> 1;
  }

  /**
   * Finds or adds `count` keys, of which key `n` lies in `view` from `ends[n]` to `ends[n + 1]`.
   * `found[n]` becomes where its numbers start, negated if the key is new.
   */
  lookUp(view: DataView, ends: Int32Array, count: number, found: Int32Array): void {
    while ((this.size + count) * (this.index.length < SPARSE_INDEX_SLOTS ? 8 : 2) > this.index.length) this.growIndex();
    const { index, words, stride } = this;
    const mask = index.length - 1;
    for (let key = 0; key < count; key++) {
      const start = ends[key];
      const size = ends[key + 1] - start;
      if (size > INLINE_KEY_BYTES) {
        found[key] = this.lookUpLong(view, start, size);
        continue;
      }
      const first = view.getInt32(start, true) & MASKS[4 * size];
      const second = view.getInt32(start + 4, true) & MASKS[4 * size + 1];
      const third = view.getInt32(start + 8, true) & MASKS[4 * size + 2];
      const last = (view.getInt32(start + 12, true) & MASKS[4 * size + 3]) | (size << 24);
      const hash = hashOfWords(first, second, third, last);
      for (let slot = hash & mask; ; slot = (slot + 1) & mask) {
        const held = index[slot];
        if (held === 0) {
          found[key] = -this.add(slot, hash, first, second, third, last);
          break;
        }
        if ((held ^ hash) >>> 24 !== 0) continue;
        const at = Math.imul((held & ENTRY_MASK) - 1, stride);
        if (((words[at] ^ first) | (words[at + 1] ^ second) | (words[at + 2] ^ third) | (words[at + 3] ^ last)) === 0) {
          found[key] = (at + KEY_WORDS) >> 1;
          break;
        }
      }
    }
  }

  appendKey(entry: number, to: ByteBuffer): void {
    const { words } = this;
    const at = entry * this.stride;
    if (words[at + 3] === LONG_KEY) to.appendRange(this.longKeys.view, words[at + 2], words[at + 2] + words[at + 1]);
    else to.appendRange(this.entries, 4 * at, 4 * at + (words[at + 3] >>> 24));
  }

  clear(): void {
    this.size = 0;
    this.longKeys.length = 0;
    this.index.fill(0);
  }

  private lookUpLong(view: DataView, start: number, size: number): number {
    const { index, words, longKeys } = this;
    const mask = index.length - 1;
    const hash = hashKey(view, start, start + size);
    let slot = hash & mask;
    for (; index[slot] !== 0; slot = (slot + 1) & mask) {
      if ((index[slot] ^ hash) >>> 24 !== 0) continue;
      const at = ((index[slot] & ENTRY_MASK) - 1) * this.stride;
      if (words[at + 3] !== LONG_KEY || words[at] !== hash || words[at + 1] !== size) continue;
      if (commonBytes(view, start, longKeys.view, words[at + 2], size) === size) return (at + KEY_WORDS) >> 1;
    }
    longKeys.appendRange(view, start, start + size);
    return -this.add(slot, hash, hash, size, longKeys.length - size, LONG_KEY);
  }

  private add(slot: number, hash: number, first: number, second: number, third: number, last: number): number {
    const at = this.size * this.stride;
    this.words[at] = first;
    this.words[at + 1] = second;
    this.words[at + 2] = third;
    this.words[at + 3] = last;
    this.index[slot] = (hash & ~ENTRY_MASK) | ++this.size;
    return (at + KEY_WORDS) >> 1;
  }

  private growIndex(): void {
    const { words } = this;
    const index = new Int32Array(2 * this.index.length);
    const mask = index.length - 1;
    for (let entry = 0, at = 0; entry < this.size; entry++, at += this.stride) {
      const last = words[at + 3];
      const hash = last === LONG_KEY ? words[at] : hashOfWords(words[at], words[at + 1], words[at + 2], last);
      let slot = hash & mask;
      while (index[slot] !== 0) slot = (slot + 1) & mask;
      index[slot] = (hash & ~ENTRY_MASK) | (entry + 1);
    }
    this.index = index;
  }
}

function hashOfWords(first: number, second: number, third: number, last: number): number {
  const front = Math.imul(first ^ (first >>> 15), 0x9e3779b1) ^ Math.imul(second ^ (second >>> 14), 0x85ebca6b);
  const back = Math.imul(third ^ (third >>> 13), 0xc2b2ae35) ^ Math.imul(last ^ (last >>> 16), 0x27d4eb2f);
  const both = front ^ back;
  const hash = Math.imul(both ^ (both >>> 15), 0x2c1b3c6d);
  return hash ^ (hash >>> 16);
}
