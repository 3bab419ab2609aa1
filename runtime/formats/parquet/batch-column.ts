/** Decodes the chosen rows of a flat column into one array, with the checks that each cell would get on its own. */

import type { Column } from "../../../dsl/columns.js";
import { placesOf } from "../../../dsl/schema-node.js";
import { BadRecordError } from "../../base/index.js";
import { NativeRowReader, type RowDecoder } from "../../codec/index.js";
import type { FlatColumn } from "./flat-column.js";
import { Dictionary, type Values } from "./values.js";

export class BatchColumn {
  private readonly cells: NativeRowReader;
  private readonly cell: unknown[] = [null];
  private readonly slots: Int32Array;
  private readonly decoded: Float64Array | unknown[];
  /** Set where a stored integer, divided by this, is the field's value whatever its digits. */
  private readonly divisor: number | undefined;
  private readonly mayShare: boolean;
  private dictionary: Dictionary | undefined = undefined;
  /** The dictionary's entries as decoded. Undefined if one of them is bad. */
  private entries: Float64Array | unknown[] | undefined = undefined;

  constructor(
    private readonly flat: FlatColumn,
    column: Column,
    private readonly decoder: RowDecoder<unknown>,
    mostRows: number,
  ) {
    const { node, type, mayBeEmpty } = column;
    const isNumber = !mayBeEmpty && (node.kind === "int" || node.kind === "float");
    const places = !isNumber ? undefined : node.kind === "int" && node.format === "safeint" ? 0 : placesOf(node);
    this.cells = new NativeRowReader([column]);
    this.slots = new Int32Array(mostRows);
    this.decoded = isNumber ? new Float64Array(mostRows) : new Array(mostRows).fill(null);
    this.divisor = places !== undefined && places === flat.leaf.conversion.scale ? 10 ** places : undefined;
    this.mayShare = flat.leaf.convert === undefined && type !== "date" && type !== "bytes";
  }

  /** Throws `BadRecordError` for a bad cell. */
  decode(rows: Int32Array, count: number): ArrayLike<unknown> {
    const { flat, decoded, divisor } = this;
    const slots = this.slots.subarray(0, count);
    if (gatherSlots(flat.slots, rows, slots)) {
      const entries = this.entriesOf(flat.values);
      if (entries instanceof Float64Array) return gatherNumbers(entries, slots, decoded as Float64Array);
      if (entries) return gatherValues(entries, slots, decoded as unknown[]);
      if (divisor !== undefined && flat.values.storedIntegers?.(slots, decoded as Float64Array)) {
        return divisor === 1 ? decoded : divide(decoded as Float64Array, count, divisor);
      }
    }
    for (let at = 0; at < count; at++) decoded[at] = this.decodeCell(flat.cell(rows[at]));
    return decoded;
  }

  private decodeCell(value: unknown): unknown {
    this.cell[0] = value;
    return this.decoder.read(this.cells.open(this.cell));
  }

  private entriesOf(values: Values): Float64Array | unknown[] | undefined {
    if (!(values instanceof Dictionary && values.made && this.mayShare)) return undefined;
    if (values === this.dictionary) return this.entries;
    this.dictionary = values;
    const entries = unlessBad(() => values.made?.map((value) => this.decodeCell(value)));
    this.entries = entries && this.decoded instanceof Float64Array ? new Float64Array(entries as number[]) : entries;
    return this.entries;
  }
}

export function unlessBad<Result>(decode: () => Result): Result | undefined {
  try {
    return decode();
  } catch (error) {
    if (error instanceof BadRecordError) return undefined;
    throw error;
  }
}

// Each loop has a function of its own, so that it sees one kind of array.

/** False if one of the rows is null, whose slot is negative. */
function gatherSlots(slots: Int32Array, rows: Int32Array, into: Int32Array): boolean {
  let signs = 0;
  for (let at = 0; at < into.length; at++) {
    into[at] = slots[rows[at]];
    signs |= into[at];
  }
  return signs >= 0;
}

function gatherNumbers(entries: Float64Array, slots: Int32Array, into: Float64Array): Float64Array {
  for (let at = 0; at < slots.length; at++) into[at] = entries[slots[at]];
  return into;
}

function gatherValues(entries: readonly unknown[], slots: Int32Array, into: unknown[]): unknown[] {
  for (let at = 0; at < slots.length; at++) into[at] = entries[slots[at]];
  return into;
}

function divide(numbers: Float64Array, count: number, divisor: number): Float64Array {
  for (let at = 0; at < count; at++) numbers[at] /= divisor;
  return numbers;
}
