import { type Column, columnOf } from "../../../dsl/columns.js";
import { testOf } from "../../codec/index.js";
import type { FieldTest } from "../format.js";
import { cellTestOf } from "../shared/fields/index.js";
import { EntryResults } from "./entry-results.js";
import type { FlatColumn } from "./flat-column.js";
import type { LeafReader } from "./leaf-reader.js";
import { Dictionary, type Values } from "./values.js";

/** Drops the rows of a block that fail a test. Each entry of a dictionary is tested once. */
export class ColumnFilter {
  private readonly mayPass: (stored: unknown) => boolean;
  private readonly entryResults: EntryResults<number>;
  private readonly keepsNull: boolean;
  private readonly field: Column;
  private readonly passes: (value: unknown) => boolean;
  private tested: Values | undefined = undefined;
  /** 1 for each slot that may pass. */
  private verdicts = new Uint8Array(0);

  constructor(
    private readonly column: FlatColumn,
    test: FieldTest,
  ) {
    this.mayPass = storedTestOf(test, column.leaf);
    this.entryResults = new EntryResults((entry) => Number(this.mayPass(entry)));
    this.field = columnOf(test.node, test.field);
    this.passes = testOf(test.comparisons, test.node);
    this.keepsNull = cellTestOf(test)(null);
  }

  /** Puts those of the first `count` places that may pass into `kept`, and returns their number. The two may be one. */
  narrow(places: Int32Array, count: number, kept: Int32Array): number {
    const { slots, values, nullSlot } = this.column;
    if (values === this.tested || this.judge(values, count)) return narrowBy(this.verdicts, slots, places, count, kept);
    let passed = 0;
    for (let index = 0; index < count; index++) {
      const slot = slots[places[index]];
      if (slot === nullSlot ? this.keepsNull : this.mayPass(values.at(slot))) kept[passed++] = places[index];
    }
    return passed;
  }

  /** Tests all the values at once, where that is quicker than testing `count` rows. */
  private judge(values: Values, count: number): boolean {
    const { nullSlot: size } = this.column;
    const isShared = values instanceof Dictionary && values.isShared;
    const numbers = isShared ? undefined : this.column.numbersFor(this.field, count);
    if (!isShared && !numbers) return false;
    if (this.verdicts.length <= size) this.verdicts = new Uint8Array(2 * size + 1);
    if (numbers) judgeNumbers(numbers, size, this.passes, this.verdicts);
    else this.verdicts.set(this.entryResults.of(values as Dictionary));
    this.verdicts[size] = Number(this.keepsNull);
    this.tested = values;
    return true;
  }
}

function judgeNumbers(
  numbers: Float64Array,
  count: number,
  passes: (value: number) => boolean,
  into: Uint8Array,
): void {
  for (let at = 0; at < count; at++) into[at] = Number(passes(numbers[at]));
}

/**
 * It has no branch, which the processor could not predict. It takes four rows at a time, because on many servers a load
 * waits until the places of all earlier stores are known.
 */
export function narrowBy(
  verdicts: Uint8Array,
  slots: Int32Array,
  places: Int32Array,
  count: number,
  kept: Int32Array,
): number {
  let passed = 0;
  let index = 0;
  for (; index < count - 3; index = (index + 4) | 0) {
    const first = places[index];
    const second = places[(index + 1) | 0];
    const third = places[(index + 2) | 0];
    const fourth = places[(index + 3) | 0];
    const afterFirst = (passed + verdicts[slots[first]]) | 0;
    const afterSecond = (afterFirst + verdicts[slots[second]]) | 0;
    const afterThird = (afterSecond + verdicts[slots[third]]) | 0;
    const afterFourth = (afterThird + verdicts[slots[fourth]]) | 0;
    kept[passed] = first;
    kept[afterFirst] = second;
    kept[afterSecond] = third;
    kept[afterThird] = fourth;
    passed = afterFourth;
  }
  for (; index < count; index++) {
    kept[passed] = places[index];
    passed += verdicts[slots[kept[passed]]];
  }
  return passed;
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
