import { ByteBuffer } from "../../codec/index.js";
import { commonBytes, hashKey } from "../key-bytes.js";
import { BATCH_RECORDS } from "./collector.js";

/** A key of up to this many bytes lies in its entry's four words, with its size in the last byte. */
const INLINE_KEY_BYTES = 15;
const KEY_WORDS = 4;
/** The last word of any other key's entry. The first three are its hash, its size and its place in `longKeys`. */
const LONG_KEY = -1;
/** An index slot holds its entry's number, counted from 1, below eight bits of its hash. */
const ENTRY_MASK = 0xffffff;
const FIRST_INDEX_SLOTS = 4096;
/** The index has from 2 to 4 slots an entry. */
const INDEX_BYTES_PER_ENTRY = 16;
/** This many of the first entries fit in the CPU cache, and have a small index of their own. */
const EARLY_ENTRIES = 1 << 14;
const EARLY_SLOTS = 1 << 17;

/** For each size of an inline key, the bits of each word that belong to it. */
const MASKS = Int32Array.from({ length: (INLINE_KEY_BYTES + 1) * KEY_WORDS }, (_, at) => {
  const bytes = Math.max(0, Math.min(4, (at >> 2) - 4 * (at & 3)));
  return 2 ** (8 * bytes) - 1;
});

/** The keys of the batch that is being looked up: their words and their hashes. */
const probes = new Int32Array(KEY_WORDS * BATCH_RECORDS);
const hashes = new Int32Array(BATCH_RECORDS);
/** For each key, and then for each missed one, the entry that is likely to be its own. */
const candidates = new Int32Array(BATCH_RECORDS);
/** The keys that the early index did not lead to. */
const missed = new Int32Array(BATCH_RECORDS);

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
  private readonly longKeys = new ByteBuffer();
  /** Prefetch loads are stored here, so that the compiler does not eliminate them as dead code. */
  touched = 0;
  private index = new Int32Array(FIRST_INDEX_SLOTS);
  /** By hash, the first early entry to have it. */
  private readonly earlyIndex = new Uint16Array(EARLY_SLOTS);

  /** Each entry has `width` numbers. The table takes `budget` bytes, and one more batch once it is full. */
  constructor(
    arena: ByteBuffer,
    width: number,
    private readonly budget: number,
  ) {
    this.stride = KEY_WORDS + 2 * width;
    const capacity = Math.ceil(budget / (4 * this.stride + INDEX_BYTES_PER_ENTRY)) + BATCH_RECORDS + 1;
    arena.reserve(4 * this.stride * capacity);
    this.entries = arena.view;
    this.words = new Int32Array(arena.bytes.buffer, 0, this.stride * capacity);
    this.slots = new Float64Array(arena.bytes.buffer, 0, (this.stride / 2) * capacity);
    // Empty index slots point to this sentinel entry, which matches no inline key.
    this.words[3] = LONG_KEY;
  }

  get full(): boolean {
    const bytes = this.size * (4 * this.stride + INDEX_BYTES_PER_ENTRY) + 2 * this.longKeys.length;
    return bytes >= this.budget || this.size > ENTRY_MASK / 2;
  }

  /** Where an entry's numbers start in `slots`. */
  slotOf(entry: number): number {
    return ((entry + 1) * this.stride + KEY_WORDS) >> 1;
  }

  /**
   * Finds or adds `count` keys, of which key `n` lies in `view` from `ends[n]` to `ends[n + 1]`. `found[n]` becomes
   * where its numbers start, negated if the key is new. Most keys hit the first entries. The entries of the others are
   * prefetched in short loops, so that their cache misses overlap.
   */
  lookUp(view: DataView, ends: Int32Array, count: number, found: Int32Array): void {
    const { words, stride } = this;
    loadProbes(view, ends, count);
    findEarlyCandidates(this.earlyIndex, count, stride);
    const misses = listMisses(words, count, found);
    this.reserve(this.size + misses);
    this.touched ^= touchSlots(this.index, misses);
    this.findCandidates(misses);
    this.touched ^= touchEntries(words, misses, stride - 1);
    for (let miss = 0; miss < misses; miss++) {
      const key = missed[miss];
      const at = candidates[miss];
      if (probes[(key << 2) | 3] === LONG_KEY)
        found[key] = this.lookUpLong(view, ends[key], ends[key + 1] - ends[key], key);
      else found[key] = differenceOf(words, at, key << 2) === 0 ? (at + KEY_WORDS) >> 1 : this.lookUpInline(key);
    }
  }

  /** Makes the index large enough for this many keys. */
  reserve(keys: number): void {
    if (2 * keys > this.index.length) this.growIndex(2 ** Math.ceil(Math.log2(2 * keys)));
  }

  appendKey(entry: number, to: ByteBuffer): void {
    const { words } = this;
    const at = (entry + 1) * this.stride;
    if (words[at + 3] === LONG_KEY) to.appendRange(this.longKeys.view, words[at + 2], words[at + 2] + words[at + 1]);
    else to.appendRange(this.entries, 4 * at, 4 * at + (words[at + 3] >>> 24));
  }

  clear(): void {
    this.size = 0;
    this.longKeys.length = 0;
    this.index.fill(0);
    this.earlyIndex.fill(0);
  }

  /** For each missed key, finds the first entry whose index slot has the same hash tag, or else the sentinel. */
  private findCandidates(misses: number): void {
    const { index, stride } = this;
    const mask = index.length - 1;
    for (let miss = 0; miss < misses; miss++) {
      const hash = hashes[missed[miss]];
      let slot = hash & mask;
      let held = index[slot];
      while ((held ^ hash) >>> 24 !== 0 && held !== 0) {
        slot = (slot + 1) & mask;
        held = index[slot];
      }
      candidates[miss] = Math.imul(held & ENTRY_MASK, stride);
    }
  }

  private lookUpInline(key: number): number {
    const { index, words, stride } = this;
    const mask = index.length - 1;
    const hash = hashes[key];
    let slot = hash & mask;
    for (; index[slot] !== 0; slot = (slot + 1) & mask) {
      if ((index[slot] ^ hash) >>> 24 !== 0) continue;
      const at = Math.imul(index[slot] & ENTRY_MASK, stride);
      if (differenceOf(words, at, KEY_WORDS * key) === 0) return (at + KEY_WORDS) >> 1;
    }
    return -this.add(slot, key);
  }

  private lookUpLong(view: DataView, start: number, size: number, key: number): number {
    const { index, words, longKeys } = this;
    const mask = index.length - 1;
    const hash = hashes[key];
    let slot = hash & mask;
    for (; index[slot] !== 0; slot = (slot + 1) & mask) {
      if ((index[slot] ^ hash) >>> 24 !== 0) continue;
      const at = Math.imul(index[slot] & ENTRY_MASK, this.stride);
      if (words[at + 3] !== LONG_KEY || words[at] !== hash || words[at + 1] !== size) continue;
      if (commonBytes(view, start, longKeys.view, words[at + 2], size) === size) return (at + KEY_WORDS) >> 1;
    }
    probes[KEY_WORDS * key + 2] = longKeys.length;
    longKeys.appendRange(view, start, start + size);
    return -this.add(slot, key);
  }

  private add(slot: number, key: number): number {
    const at = ++this.size * this.stride;
    for (let word = 0; word < KEY_WORDS; word++) this.words[at + word] = probes[KEY_WORDS * key + word];
    this.index[slot] = (hashes[key] & ~ENTRY_MASK) | this.size;
    if (this.size <= EARLY_ENTRIES) this.earlyIndex[hashes[key] & (EARLY_SLOTS - 1)] ||= this.size;
    return (at + KEY_WORDS) >> 1;
  }

  private growIndex(slots: number): void {
    const { words } = this;
    const index = new Int32Array(slots);
    const mask = index.length - 1;
    for (let entry = 1, at = this.stride; entry <= this.size; entry++, at += this.stride) {
      const last = words[at + 3];
      const hash = last === LONG_KEY ? words[at] : hashOfWords(words[at], words[at + 1], words[at + 2], last);
      let slot = hash & mask;
      while (index[slot] !== 0) slot = (slot + 1) & mask;
      index[slot] = (hash & ~ENTRY_MASK) | entry;
    }
    this.index = index;
  }
}

function loadProbes(view: DataView, ends: Int32Array, count: number): void {
  for (let key = 0; key < count; key++) {
    const start = ends[key];
    const size = (ends[key + 1] - start) | 0;
    const at = key << 2;
    if (size > INLINE_KEY_BYTES) {
      hashes[key] = hashKey(view, start, start + size);
      probes[at] = hashes[key];
      probes[at + 1] = size;
      probes[at + 3] = LONG_KEY;
      continue;
    }
    const masks = size << 2;
    const first = view.getInt32(start, true) & MASKS[masks];
    const second = view.getInt32(start + 4, true) & MASKS[masks | 1];
    const third = view.getInt32(start + 8, true) & MASKS[masks | 2];
    const last = (view.getInt32(start + 12, true) & MASKS[masks | 3]) | (size << 24);
    probes[at] = first;
    probes[at | 1] = second;
    probes[at | 2] = third;
    probes[at | 3] = last;
    hashes[key] = hashOfWords(first, second, third, last);
  }
}

function findEarlyCandidates(earlyIndex: Uint16Array, count: number, stride: number): void {
  for (let key = 0; key < count; key++)
    candidates[key] = Math.imul(earlyIndex[hashes[key] & (EARLY_SLOTS - 1)], stride);
}

/** Compares each key with its candidate entry, lists the keys that do not match, and returns their number. */
function listMisses(words: Int32Array, count: number, found: Int32Array): number {
  let misses = 0;
  for (let key = 0; key < count; key++) {
    const at = candidates[key];
    const difference = differenceOf(words, at, key << 2) | (probes[(key << 2) | 3] >> 31);
    found[key] = (at + KEY_WORDS) >> 1;
    missed[misses] = key;
    misses = (misses + ((difference | (0 - difference)) >>> 31)) | 0;
  }
  return misses;
}

function touchSlots(index: Int32Array, misses: number): number {
  const mask = index.length - 1;
  let seen = 0;
  for (let miss = 0; miss < misses; miss++) seen ^= index[hashes[missed[miss]] & mask];
  return seen;
}

function touchEntries(words: Int32Array, misses: number, lastWord: number): number {
  let seen = 0;
  for (let miss = 0; miss < misses; miss++) seen ^= words[candidates[miss]] ^ words[(candidates[miss] + lastWord) | 0];
  return seen;
}

/** Zero if the entry at `at` has the words of the probe at `probe`. */
function differenceOf(words: Int32Array, at: number, probe: number): number {
  const front = (words[at] ^ probes[probe]) | (words[at | 1] ^ probes[probe | 1]);
  return front | (words[(at + 2) | 0] ^ probes[probe | 2]) | (words[(at + 3) | 0] ^ probes[probe | 3]);
}

function hashOfWords(first: number, second: number, third: number, last: number): number {
  const front = Math.imul(first ^ (first >>> 15), 0x9e3779b1) ^ Math.imul(second ^ (second >>> 14), 0x85ebca6b);
  const back = Math.imul(third ^ (third >>> 13), 0xc2b2ae35) ^ Math.imul(last ^ (last >>> 16), 0x27d4eb2f);
  const both = front ^ back;
  const hash = Math.imul(both ^ (both >>> 15), 0x2c1b3c6d);
  return hash ^ (hash >>> 16);
}
