/**
 * A page's values. Each becomes a JavaScript value only when it is asked for, because a page may hold millions.
 * A constructor checks the page, and `at` never throws.
 */

import { isUtf8 } from "node:buffer";
import { sliceOf } from "../../../dsl/ascii-slices.js";
import { isAscii, SCALED_LIMIT, viewOf } from "../../codec/index.js";
import { bufferOf } from "../shared/compression/codec.js";
import { readIndexes } from "./dictionary-indexes.js";

/** ASCII strings are slices of one string made from this many bytes. A slice that is kept pins it. */
const WINDOW_BYTES = 16 * 1024;

export interface Values {
  at(index: number): unknown;
  /** Copies out the integers at `indexes` as they are stored. False unless all are integers of at most 15 digits. */
  storedIntegers?(indexes: Int32Array, into: Float64Array): boolean;
}

export class ListedValues implements Values {
  constructor(private readonly values: ArrayLike<unknown>) {}

  at(index: number): unknown {
    return this.values[index];
  }

  storedIntegers(indexes: Int32Array, into: Float64Array): boolean {
    const { values } = this;
    if (!(values instanceof Int32Array)) return false;
    for (let at = 0; at < indexes.length; at++) into[at] = values[indexes[at]];
    return true;
  }
}

export class ConvertedValues implements Values {
  constructor(
    private readonly stored: Values,
    private readonly convert: (value: never) => unknown,
  ) {}

  at(index: number): unknown {
    return this.convert(this.stored.at(index) as never);
  }

  storedIntegers(indexes: Int32Array, into: Float64Array): boolean {
    return this.stored.storedIntegers?.(indexes, into) ?? false;
  }
}

/** The values that a row group's pages refer to by index. */
export class Dictionary implements Values {
  /** Every entry, if they were made at the start. */
  readonly made: readonly unknown[] | undefined;

  /** Entries that few rows share are made for each row: kept, they would cost the collector more than they save. */
  constructor(
    private readonly entries: Values,
    readonly size: number,
    isShared: boolean,
  ) {
    // With a null in it, V8 keeps the array's numbers boxed, and rows share the boxes.
    const made: unknown[] | undefined = isShared ? new Array(size).fill(null) : undefined;
    for (let index = 0; made !== undefined && index < size; index++) made[index] = entries.at(index);
    this.made = made;
  }

  at(index: number): unknown {
    return this.made === undefined ? this.entries.at(index) : this.made[index];
  }

  storedIntegers(indexes: Int32Array, into: Float64Array): boolean {
    return this.entries.storedIntegers?.(indexes, into) ?? false;
  }
}

export class DictionaryValues implements Values {
  readonly indexes: Int32Array;

  constructor(
    bytes: Uint8Array,
    count: number,
    readonly dictionary: Dictionary,
  ) {
    this.indexes = readIndexes(bytes, count, dictionary.size);
  }

  at(index: number): unknown {
    return this.dictionary.at(this.indexes[index]);
  }
}

/** Numbers, with a bigint for each that is not safe. */
export class WideIntegers implements Values {
  private readonly halves: Int32Array;

  constructor(
    private readonly wide: BigInt64Array,
    private readonly unsigned: boolean,
  ) {
    this.halves = new Int32Array(wide.buffer, wide.byteOffset, 2 * wide.length);
  }

  at(index: number): unknown {
    const low = this.halves[2 * index];
    const high = this.halves[2 * index + 1];
    if (high === 0 && low >= 0) return low;
    const number = (this.unsigned ? high >>> 0 : high) * 2 ** 32 + (low >>> 0);
    if (Number.isSafeInteger(number)) return number;
    return this.unsigned ? BigInt.asUintN(64, this.wide[index]) : this.wide[index];
  }

  storedIntegers(indexes: Int32Array, into: Float64Array): boolean {
    const { halves } = this;
    for (let at = 0; at < indexes.length; at++) {
      const number = halves[2 * indexes[at] + 1] * 2 ** 32 + (halves[2 * indexes[at]] >>> 0);
      if (Math.abs(number) >= SCALED_LIMIT) return false;
      into[at] = number;
    }
    return !this.unsigned;
  }
}

/** Plainly encoded strings, without a view and a call of the decoder for each. */
export class PlainTexts implements Values {
  private readonly bytes: Buffer;
  private readonly view: DataView;
  /** Where each string's length is, and where the last string ends. */
  private readonly starts: Int32Array;
  private window = "";
  private windowStart = 0;

  constructor(page: Uint8Array, count: number) {
    this.bytes = bufferOf(page);
    this.view = viewOf(page);
    let end = 0;
    this.starts = new Int32Array(Math.min(count, page.length) + 1);
    for (let index = 1; index <= count; index++) {
      end += 4 + this.view.getUint32(end, true);
      this.starts[index] = end;
    }
    if (end > page.length) throw new Error("a string runs past the end of its page");
  }

  at(index: number): unknown {
    const start = this.starts[index] + 4;
    const end = this.starts[index + 1];
    if (!isAscii(this.view, start, end)) return textOf(this.bytes, start, end);
    if (start < this.windowStart || end > this.windowStart + this.window.length) {
      this.windowStart = start;
      this.window = this.bytes.toString("latin1", start, Math.max(end, start + WINDOW_BYTES));
    }
    return sliceOf(this.window, start - this.windowStart, end - this.windowStart);
  }
}

/** Strings in any other encoding. */
export class ListedTexts implements Values {
  constructor(private readonly values: readonly Uint8Array[]) {}

  at(index: number): unknown {
    const bytes = this.values[index];
    return textOf(bufferOf(bytes), 0, bytes.length);
  }
}

/** Bytes that are not UTF-8 stay bytes, which makes their row a bad record. */
function textOf(bytes: Buffer, start: number, end: number): string | Uint8Array {
  const text = bytes.toString("utf8", start, end);
  return text.includes("\ufffd") && !isUtf8(bytes.subarray(start, end)) ? bytes.subarray(start, end) : text;
}
