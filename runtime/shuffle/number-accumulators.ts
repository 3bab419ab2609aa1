import type { BinaryWriter } from "../codec/binary-writer.js";
import type { ByteBuffer } from "../codec/byte-buffer.js";
import type { NumberCodec, ValueCodec, WiredShuffle } from "../codec/wiring.js";
import { BATCH_RECORDS } from "./collector.js";
import { type Accumulators, combinerFailure } from "./combining-collector.js";
import { KeyTable } from "./key-table.js";

/**
 * For values made of numbers: each lies in its table entry, and the combiner merges it with one new value at a time.
 * The combiner is handed the mapper's own key, so keys must be primitives.
 */
export class NumberAccumulators implements Accumulators {
  readonly table: KeyTable;
  private readonly numbers: NumberCodec<unknown>;
  private readonly values: ValueCodec<unknown>;
  private readonly combine: (key: unknown, values: unknown[]) => unknown;
  private readonly width: number;
  private readonly held: Float64Array;
  private keys: unknown[] = emptyKeys();

  constructor(
    shuffle: Required<Pick<WiredShuffle, "numbers" | "value" | "combine">>,
    arena: ByteBuffer,
    budget: number,
  ) {
    this.numbers = shuffle.numbers;
    this.values = shuffle.value;
    this.combine = shuffle.combine;
    this.width = shuffle.numbers.width;
    this.held = new Float64Array(BATCH_RECORDS * this.width);
    this.table = new KeyTable(arena, this.width, budget);
  }

  get full(): boolean {
    return this.table.full;
  }

  hold(pair: number, key: unknown, value: unknown): number {
    this.numbers.store(this.held, pair * this.width, value);
    this.keys[pair] = key;
    return 0;
  }

  accumulate(found: Int32Array, count: number): void {
    const { numbers, combine, width, held, keys } = this;
    const { slots } = this.table;
    let pair = 0;
    try {
      for (; pair < count; pair++) {
        const at = found[pair];
        if (at < 0) for (let offset = 0; offset < width; offset++) slots[offset - at] = held[pair * width + offset];
        else numbers.store(slots, at, combine(keys[pair], [numbers.load(slots, at), numbers.load(held, pair * width)]));
      }
    } catch (error) {
      throw combinerFailure(keys[pair], error);
    }
    this.keys = emptyKeys();
  }

  write(entry: number, to: BinaryWriter): void {
    this.values.write(to, this.numbers.load(this.table.slots, this.table.slotOf(entry)));
  }

  clear(): void {
    this.table.clear();
  }
}

const EMPTY_KEYS: readonly unknown[] = Array.from({ length: BATCH_RECORDS }, () => "");

/** A new array for each batch: storing a young key in an old array would cost the garbage collector a note. */
function emptyKeys(): unknown[] {
  return EMPTY_KEYS.slice();
}
