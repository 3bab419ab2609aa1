import { columnOf } from "../../../dsl/columns.js";
import { testOf } from "../../codec/index.js";
import type { FieldTest } from "../format.js";
import { cellTestOf } from "../shared/fields/index.js";
import type { LeafReader } from "./leaf-reader.js";
import { Dictionary, DictionaryValues, ListedValues, type Values } from "./values.js";

const NULL_SLOT = -1;
const [UNTESTED, FAILS, PASSES] = [0, 1, 2];

/** A block of a column that is in no list or struct. Only the cells that are asked for become JavaScript values. */
export class FlatColumn {
  /** For each row, its value's index in `values`. */
  slots: Int32Array = new Int32Array(0);
  /** A dictionary, or the page's own values. */
  values: Values = new ListedValues([]);
  private made: readonly unknown[] | undefined = undefined;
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
    const { values, first, definitions } = this.leaf.take(rows);
    const indexes = values instanceof DictionaryValues ? values.indexes : undefined;
    this.values = values instanceof DictionaryValues ? values.dictionary : values;
    this.made = values instanceof DictionaryValues ? values.dictionary.made : undefined;
    this.slots = indexes && !definitions ? indexes.subarray(first) : this.ownSlots;
    if (this.slots !== this.ownSlots) return;
    for (let row = 0, index = first; row < rows; row++) {
      if (definitions !== undefined && definitions[row] === 0) this.ownSlots[row] = NULL_SLOT;
      else this.ownSlots[row] = indexes === undefined ? index++ : indexes[index++];
    }
  }

  cell(row: number): unknown {
    const slot = this.slots[row];
    if (slot === NULL_SLOT) return null;
    const value = this.made === undefined ? this.values.at(slot) : this.made[slot];
    return this.convert === undefined ? value : this.convert(value);
  }
}

/** Drops the rows of a block that fail a test. Each entry of a dictionary is tested once. */
export class ColumnFilter {
  private readonly mayPass: (stored: unknown) => boolean;
  private readonly keepsNull: boolean;
  private tested: Dictionary | undefined = undefined;
  /** By slot, counted from that of null. */
  private verdicts = new Uint8Array(0);

  constructor(
    private readonly column: FlatColumn,
    test: FieldTest,
  ) {
    this.mayPass = storedTestOf(test, column.leaf);
    this.keepsNull = cellTestOf(test)(null);
  }

  /** Moves those of the first `count` rows that may pass to the front, and returns their number. */
  narrow(rows: Int32Array, count: number): number {
    const { slots, values } = this.column;
    if (values instanceof Dictionary) return this.narrowByDictionary(rows, count, values);
    let kept = 0;
    for (let index = 0; index < count; index++) {
      const slot = slots[rows[index]];
      if (slot === NULL_SLOT ? this.keepsNull : this.mayPass(values.at(slot))) rows[kept++] = rows[index];
    }
    return kept;
  }

  private narrowByDictionary(rows: Int32Array, count: number, dictionary: Dictionary): number {
    if (dictionary !== this.tested) {
      this.tested = dictionary;
      this.verdicts = new Uint8Array(dictionary.size + 1);
      this.verdicts[0] = this.keepsNull ? PASSES : FAILS;
    }
    const { verdicts } = this;
    const { slots } = this.column;
    let kept = 0;
    for (let index = 0; index < count; index++) {
      const row = rows[index];
      const slot = slots[row];
      if (verdicts[slot + 1] === UNTESTED) verdicts[slot + 1] = this.mayPass(dictionary.at(slot)) ? PASSES : FAILS;
      // With no branch, which the processor could not predict.
      rows[kept] = row;
      kept += verdicts[slot + 1] - FAILS;
    }
    return kept;
  }
}

/** Instants are compared as milliseconds, so that no `Date` is made. */
function storedTestOf(test: FieldTest, { convert, conversion: { timeOf } }: LeafReader): (stored: unknown) => boolean {
  if (timeOf !== undefined && columnOf(test.node, test.field).type === "date") {
    const inMilliseconds = (given: unknown): unknown =>
      Array.isArray(given) ? given.map(inMilliseconds) : given instanceof Date ? given.getTime() : given;
    const comparisons = test.comparisons.map(({ operator, value }) => ({ operator, value: inMilliseconds(value) }));
    const passes = testOf(comparisons, { kind: "float", format: "float64" });
    return (stored) => passes(timeOf(stored as never));
  }
  const mayPass = cellTestOf(test);
  return convert === undefined ? mayPass : (stored) => mayPass(convert(stored));
}
