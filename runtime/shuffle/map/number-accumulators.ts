import {
  BinaryReader,
  type BinaryWriter,
  type ByteBuffer,
  type KeyCodec,
  type NumberCodec,
  type ValueCodec,
} from "../../codec/index.js";
import type { WiredShuffle } from "../../job/index.js";
import { BATCH_RECORDS, MAX_WAITING_PAIRS } from "./collector.js";
import { type Accumulators, combinerFailure } from "./combining-collector.js";
import { KeyTable } from "./key-table.js";

type NumberShuffle = Required<Pick<WiredShuffle, "key" | "numbers" | "value" | "combine">> & Pick<WiredShuffle, "add">;

/** For values made of numbers: each lies in its table entry, and the combiner merges it with one new value at a time. */
export class NumberAccumulators implements Accumulators {
  readonly table: KeyTable;
  private readonly numbers: NumberCodec<unknown>;
  private readonly values: ValueCodec<unknown>;
  private readonly combine: (key: unknown, values: unknown[]) => unknown;
  private readonly add: WiredShuffle["add"];
  private readonly keyCodec: KeyCodec<unknown, unknown>;
  /** Which keys the combiner is handed: the mapper's own, copies from their bytes, or none, as it names none. */
  private readonly handed: "own" | "decoded" | "none";
  private readonly reader = new BinaryReader();
  private readonly width: number;
  readonly numbersHeld: Float64Array;
  private keys: unknown[] = emptyKeys();

  /** `keysAreFixed` says that a key is a primitive, and is encoded as the mapper gave it. */
  constructor(shuffle: NumberShuffle, keysAreFixed: boolean, arena: ByteBuffer, budget: number) {
    this.numbers = shuffle.numbers;
    this.values = shuffle.value;
    this.combine = shuffle.combine;
    this.add = shuffle.add;
    this.keyCodec = shuffle.key;
    this.handed = keysAreFixed ? "own" : ignoresFirstParameter(shuffle.combine) ? "none" : "decoded";
    this.width = shuffle.numbers.width;
    this.numbersHeld = new Float64Array((this.add ? MAX_WAITING_PAIRS : BATCH_RECORDS) * this.width);
    this.table = new KeyTable(arena, this.width, budget);
  }

  get full(): boolean {
    return this.table.full;
  }

  hold(pair: number, key: unknown, value: unknown): number {
    this.numbers.store(this.numbersHeld, pair * this.width, value);
    if (this.handed === "own") this.keys[pair] = key;
    return 0;
  }

  accumulate(found: Int32Array, count: number, encodedKeys: ByteBuffer, first = 0): void {
    if (first > 0) this.numbersHeld.copyWithin(0, first * this.width, (first + count) * this.width);
    if (this.handed === "decoded") this.decodeKeys(encodedKeys, count);
    const { numbers, combine, add, width, numbersHeld: held, keys } = this;
    const { slots } = this.table;
    let pair = 0;
    try {
      for (; pair < count; pair++) {
        const at = found[pair];
        if (at < 0) for (let offset = 0; offset < width; offset++) slots[offset - at] = held[pair * width + offset];
        else if (add) add(slots, at, held, pair * width);
        else numbers.store(slots, at, combine(keys[pair], [numbers.load(slots, at), numbers.load(held, pair * width)]));
      }
    } catch (error) {
      if (this.handed === "none") this.decodeKeys(encodedKeys, count);
      throw add ? error : combinerFailure(keys[pair], error);
    }
    if (!add) this.keys = emptyKeys();
  }

  write(entry: number, to: BinaryWriter): void {
    this.values.write(to, this.numbers.load(this.table.slots, this.table.slotOf(entry)));
  }

  writeHeld(pair: number, to: BinaryWriter): void {
    this.values.write(to, this.numbers.load(this.numbersHeld, pair * this.width));
  }

  clear(): void {
    this.table.clear();
  }

  private decodeKeys(encoded: ByteBuffer, count: number): void {
    const { reader, keys, keyCodec } = this;
    reader.open(encoded);
    for (let pair = 0; pair < count; pair++) keys[pair] = keyCodec.read(reader);
  }
}

/** True only if the parameter is a plain name that the function's source has nowhere else. */
function ignoresFirstParameter(fn: object): boolean {
  const source = Function.prototype.toString.call(fn);
  const name = /^(?:function\b)?[\w$\s]*\(\s*([\w$]+)\s*,/.exec(source)?.[1];
  const mentions = source.split(/[^\w$]+/).filter((word) => word === name || word === "arguments" || word === "eval");
  return name !== undefined && mentions.length === 1 && !source.includes("\\u");
}

const EMPTY_KEYS: readonly unknown[] = Array.from({ length: BATCH_RECORDS }, () => "");

/** A new array for each batch: storing a young key in an old-generation array would hit the write barrier. */
function emptyKeys(): unknown[] {
  return EMPTY_KEYS.slice();
}
