/**
 * Cursors over a page's values. Each makes a JavaScript value only when it is asked for, because a page may hold
 * millions. Making a cursor checks the page, and `next` never throws.
 */

import { isUtf8 } from "node:buffer";
import { sliceOf } from "../../../dsl/ascii-slices.js";
import { isAscii, viewOf } from "../../codec/index.js";
import { bufferOf } from "../shared/compression/codec.js";
import { readRleBitPackedHybrid } from "./library.js";

/** ASCII strings are slices of one string made from this many bytes. A slice that is kept pins it. */
const WINDOW_BYTES = 16 * 1024;

export interface Values {
  next(): unknown;
}

export class ListedValues implements Values {
  private index = 0;

  constructor(private readonly values: ArrayLike<unknown>) {}

  next(): unknown {
    return this.values[this.index++];
  }
}

export class ConvertedValues implements Values {
  constructor(
    private readonly stored: Values,
    private readonly convert: (value: never) => unknown,
  ) {}

  next(): unknown {
    return this.convert(this.stored.next() as never);
  }
}

export class DictionaryValues implements Values {
  private readonly indexes: Int32Array;
  private index = 0;

  constructor(
    bytes: Uint8Array,
    count: number,
    private readonly dictionary: readonly unknown[],
  ) {
    const indexes = new Int32Array(count);
    if (bytes[0] > 0) readRleBitPackedHybrid({ view: viewOf(bytes), offset: 1 }, bytes[0], indexes, bytes.length - 1);
    for (let at = 0; at < count; at++) {
      if (indexes[at] >>> 0 >= dictionary.length) throw new Error("a value is not in the dictionary");
    }
    this.indexes = indexes;
  }

  next(): unknown {
    return this.dictionary[this.indexes[this.index++]];
  }
}

/** Numbers, with a bigint for each that is not safe. */
export class WideIntegers implements Values {
  private readonly halves: Int32Array;
  private index = 0;

  constructor(
    private readonly wide: BigInt64Array,
    private readonly unsigned: boolean,
  ) {
    this.halves = new Int32Array(wide.buffer, wide.byteOffset, 2 * wide.length);
  }

  next(): unknown {
    const index = this.index++;
    const low = this.halves[2 * index];
    const high = this.halves[2 * index + 1];
    if (high === 0 && low >= 0) return low;
    const number = (this.unsigned ? high >>> 0 : high) * 2 ** 32 + (low >>> 0);
    if (Number.isSafeInteger(number)) return number;
    return this.unsigned ? BigInt.asUintN(64, this.wide[index]) : this.wide[index];
  }
}

/** Plainly encoded strings, without a view and a call of the decoder for each. */
export class PlainTexts implements Values {
  private readonly bytes: Buffer;
  private readonly view: DataView;
  private at = 0;
  private window = "";
  private windowStart = 0;

  constructor(page: Uint8Array, count: number) {
    this.bytes = bufferOf(page);
    this.view = viewOf(page);
    let end = 0;
    for (let index = 0; index < count; index++) end += 4 + this.view.getUint32(end, true);
    if (end > page.length) throw new Error("a string runs past the end of its page");
  }

  next(): unknown {
    const start = this.at + 4;
    const end = start + this.view.getInt32(this.at, true);
    this.at = end;
    if (!isAscii(this.view, start, end)) return textOf(this.bytes, start, end);
    if (end > this.windowStart + this.window.length) {
      this.windowStart = start;
      this.window = this.bytes.toString("latin1", start, Math.max(end, start + WINDOW_BYTES));
    }
    return sliceOf(this.window, start - this.windowStart, end - this.windowStart);
  }
}

/** Strings in any other encoding. */
export class ListedTexts implements Values {
  private index = 0;

  constructor(private readonly values: readonly Uint8Array[]) {}

  next(): unknown {
    const bytes = this.values[this.index++];
    return textOf(bufferOf(bytes), 0, bytes.length);
  }
}

/** Bytes that are not UTF-8 stay bytes, which makes their row a bad record. */
function textOf(bytes: Buffer, start: number, end: number): string | Uint8Array {
  const text = bytes.toString("utf8", start, end);
  return text.includes("\ufffd") && !isUtf8(bytes.subarray(start, end)) ? bytes.subarray(start, end) : text;
}
