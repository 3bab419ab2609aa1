import type { Column } from "../../../dsl/columns.js";
import { placesOf } from "../../../dsl/schema-node.js";
import type { LeafReader } from "./leaf-reader.js";
import { Dictionary, DictionaryValues, ListedValues, type Values } from "./values.js";

/** Converting all the numbers of a page pays unless fewer than one in so many are wanted. */
const SPARSE = 16;
/** Up to here a power of ten is exact as a double. */
const MAX_SCALE = 22;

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
  private numbers = new Float64Array(0);
  /** The dictionary or page that `numbers` are of, and whether all of them were fit. */
  private converted: Values | undefined = undefined;
  private areNumbers = false;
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

  /** By slot, the values of a field for which the stored numbers need only be divided, if `count` rows are worth that. */
  numbersFor(column: Column, count: number): Float64Array | undefined {
    const { values, nullSlot: size } = this;
    if (values === this.converted) return this.areNumbers ? this.numbers : undefined;
    const divisor = this.convert === undefined ? divisorOf(column, this.leaf.conversion.scale) : undefined;
    if (divisor === undefined || count * SPARSE < this.slots.length) return undefined;
    if (this.numbers.length < size) this.numbers = new Float64Array(size + (size >> 3));
    this.converted = values;
    this.areNumbers = values.numbers?.(size, divisor, this.numbers) ?? false;
    return this.areNumbers ? this.numbers : undefined;
  }

  cell(row: number): unknown {
    const slot = this.slots[row];
    if (slot === this.nullSlot) return null;
    const value = this.values.at(slot);
    return this.convert === undefined ? value : this.convert(value);
  }
}

/** `scale` is that of the stored integers, if the column has such. */
function divisorOf({ node }: Column, scale: number | undefined): number | undefined {
  const isAnyFloat = node.kind === "float" && node.format === "float64" && node.places === undefined;
  const places =
    node.kind === "int" && node.format === "safeint" ? 0 : node.kind === "float" ? placesOf(node) : undefined;
  const fits = isAnyFloat ? (scale ?? 0) <= MAX_SCALE : places !== undefined && places === scale;
  return fits ? Number(`1e${scale ?? 0}`) : undefined;
}
