import type { LeafReader } from "./leaf-reader.js";
import { Dictionary, DictionaryValues, ListedValues, type Values } from "./values.js";

let counting = new Int32Array(0);

/** So many integers, from `first` on. They must not be changed. */
export function countingFrom(first: number, count: number): Int32Array {
  if (counting.length < first + count) {
    counting = new Int32Array(2 * (first + count));
    for (let at = 0; at < counting.length; at++) counting[at] = at;
  }
  return counting.subarray(first, first + count);
}

/** A block of a column that is in no list or struct. Only the cells that are asked for become JavaScript values. */
export class FlatColumn {
  /** For each row, its value's index in `values`. */
  slots: Int32Array = new Int32Array(0);
  /** A dictionary, or the page's own values. */
  values: Values = new ListedValues([]);
  /** The slot of null, which is the number of `values`. */
  nullSlot = 0;
  hasNulls = false;
  private readonly ownSlots: Int32Array;
  private readonly convert: ((value: unknown) => unknown) | undefined;

  constructor(
    readonly leaf: LeafReader,
    mostRows: number,
  ) {
    this.ownSlots = new Int32Array(mostRows);
    this.convert = leaf.convert;
  }

  /** Moves on to the next rows, which the leaf has loaded. */
  advance(rows: number): void {
    const { values, size, first, definitions } = this.leaf.take(rows);
    const indexes = values instanceof DictionaryValues ? values.indexes : undefined;
    this.values = values instanceof DictionaryValues ? values.dictionary : values;
    this.nullSlot = this.values instanceof Dictionary ? this.values.size : size;
    this.hasNulls = definitions !== undefined;
    if (definitions === undefined) {
      this.slots = indexes?.subarray(first, first + rows) ?? countingFrom(first, rows);
      return;
    }
    const { ownSlots, nullSlot } = this;
    this.slots = ownSlots.subarray(0, rows);
    for (let row = 0, index = first; row < rows; row++) {
      if (definitions[row] === 0) ownSlots[row] = nullSlot;
      else ownSlots[row] = indexes === undefined ? index++ : indexes[index++];
    }
  }

  cell(row: number): unknown {
    const slot = this.slots[row];
    if (slot === this.nullSlot) return null;
    const value = this.values.at(slot);
    return this.convert === undefined ? value : this.convert(value);
  }
}
