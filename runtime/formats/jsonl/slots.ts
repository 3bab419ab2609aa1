import { type Plain, parseCheckedPlain } from "../../codec/index.js";
import type { TextBlock } from "../shared/lines/index.js";
import { flagNonDigits, fourDigits } from "../shared/text-cells/words.js";
import {
  isExponent,
  LETTER_F,
  LETTER_N,
  LETTER_T,
  MINUS,
  POINT,
  QUOTE,
  skipOrdinaryText,
  skipRestOfString,
  skipSpace,
  skipValue,
  ZERO,
} from "./skip.js";

/** What a slot holds. */
export const MISSING = 0;
/** A string of ASCII with no escapes. */
export const SIMPLE_STRING = 1;
/** An integer, or a number with a fraction, that is in `numbers`. */
export const SHORT_INTEGER = 2;
export const SHORT_DECIMAL = 3;
/** An array or object that is in `built`. */
export const BUILT = 4;
/** Any other valid JSON. */
export const OTHER = 5;

/** Each slot takes this many places in `marks`: its kind, its start, its end, and one spare. */
const SLOT_SIZE = 4;
/** A number of up to this many digits is exact as a double, so one division rounds it correctly. */
const EXACT_DIGITS = 15;
const POWERS_OF_TEN = Float64Array.from({ length: EXACT_DIGITS + 1 }, (_, power) => Number(`1e${power}`));

/**
 * Checks values and notes where they are, so that only those that are asked for become JavaScript values.
 * A method that takes a `start` returns the index after the value, or `BROKEN`.
 */
export class Slots {
  readonly numbers: Float64Array;
  readonly built: (Plain | undefined)[];
  private readonly marks: Int32Array;

  /** The values lie inside `depth` arrays and objects. */
  constructor(
    private readonly block: TextBlock,
    count: number,
    private readonly depth: number,
  ) {
    this.numbers = new Float64Array(count);
    this.built = new Array(count).fill(undefined);
    this.marks = new Int32Array(count * SLOT_SIZE);
  }

  string(view: DataView, start: number, slot: number): number {
    const at = skipOrdinaryText(view, (start + 1) | 0);
    if (view.getUint8(at) === QUOTE) return this.note(slot, SIMPLE_STRING, start, (at + 1) | 0);
    return this.note(slot, OTHER, start, skipRestOfString(view, at));
  }

  /** Hands anything but a short number to `other`. */
  number(view: DataView, start: number, slot: number): number {
    const negative = view.getUint8(start) === MINUS;
    const first = negative ? (start + 1) | 0 : start;
    let at = first;
    let whole = 0;
    for (let word = view.getInt32(at, true); flagNonDigits(word) === 0; word = view.getInt32(at, true)) {
      whole = whole * 10000 + fourDigits(word);
      at = (at + 4) | 0;
    }
    let byte = view.getUint8(at);
    for (; (byte - ZERO) >>> 0 <= 9; byte = view.getUint8(at)) {
      whole = whole * 10 + (byte - ZERO);
      at = (at + 1) | 0;
    }
    const digits = at - first;
    if (digits === 0 || digits > EXACT_DIGITS || isExponent(byte) || (digits > 1 && view.getUint8(first) === ZERO)) {
      return this.other(view, start, slot);
    }
    if (byte === POINT) return this.fraction(view, start, slot, at, whole, digits);
    this.numbers[slot] = negative ? -whole : whole;
    return this.note(slot, SHORT_INTEGER, start, at);
  }

  private fraction(view: DataView, start: number, slot: number, point: number, whole: number, digits: number): number {
    let scaled = whole;
    let at = point + 1;
    let byte = view.getUint8(at);
    for (; (byte - ZERO) >>> 0 <= 9; byte = view.getUint8(++at)) scaled = scaled * 10 + (byte - ZERO);
    const places = at - point - 1;
    if (places === 0 || digits + places > EXACT_DIGITS || isExponent(byte)) return this.other(view, start, slot);
    this.numbers[slot] = (view.getUint8(start) === MINUS ? -scaled : scaled) / POWERS_OF_TEN[places];
    return this.note(slot, SHORT_DECIMAL, start, at);
  }

  other(view: DataView, from: number, slot: number): number {
    const start = skipSpace(view, from);
    return this.note(slot, OTHER, start, skipValue(view, start, this.depth));
  }

  kindOf(slot: number): number {
    return this.marks[slot * SLOT_SIZE];
  }

  /** 0 for a missing value. */
  firstByteOf(slot: number): number {
    return this.kindOf(slot) === MISSING ? 0 : this.block.bytes[this.marks[slot * SLOT_SIZE + 1]];
  }

  textOf(slot: number): string {
    return this.block.decode(this.marks[slot * SLOT_SIZE + 1], this.marks[slot * SLOT_SIZE + 2]);
  }

  simpleStringOf(slot: number): string {
    const marks = this.marks;
    return this.block.ascii.slice(marks[slot * SLOT_SIZE + 1] + 1, marks[slot * SLOT_SIZE + 2] - 1);
  }

  integerOf(slot: number): number {
    const number = this.numbers[slot];
    // V8 keeps a small integer unboxed (a Smi) only if integer arithmetic produced it.
    return (number | 0) === number ? number | 0 : number;
  }

  plainOf(slot: number): Plain | undefined {
    const kind = this.kindOf(slot);
    if (kind === SIMPLE_STRING) return this.simpleStringOf(slot);
    if (kind === SHORT_INTEGER || kind === SHORT_DECIMAL) return this.numbers[slot];
    if (kind === BUILT) return this.built[slot];
    if (kind === MISSING) return undefined;
    const first = this.firstByteOf(slot);
    if (first === LETTER_N) return null;
    if (first === LETTER_T || first === LETTER_F) return first === LETTER_T;
    const text = this.textOf(slot);
    if (first !== QUOTE) return parseCheckedPlain(text);
    return text.includes("\\") ? JSON.parse(text) : text.slice(1, -1);
  }

  clear(slot: number): void {
    this.marks[slot * SLOT_SIZE] = MISSING;
  }

  note(slot: number, kind: number, start: number, end: number): number {
    const marks = this.marks;
    const at = slot * SLOT_SIZE;
    marks[at] = kind;
    marks[at + 1] = start;
    marks[at + 2] = end;
    return end;
  }
}
