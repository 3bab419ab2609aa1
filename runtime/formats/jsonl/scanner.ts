/** One pass over a line, which checks all of it and notes where the declared values are. */
import type { RowShape } from "../../../dsl/columns.js";
import type { TextBlock } from "../lines/index.js";
import { type Gap, Gaps, LINE_END } from "./gaps.js";
import {
  BROKEN,
  CLOSE_BRACKET,
  COMMA,
  isExponent,
  LINE_FEED,
  MINUS,
  OPEN_BRACKET,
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
/** Any other valid JSON. */
export const OTHER = 4;

/** Each slot takes this many places in `slots`: its kind, its start, its end, and one spare. */
export const SLOT_SIZE = 4;
/** A number of up to this many digits is exact as a double, so one division rounds it correctly. */
const EXACT_DIGITS = 15;
const POWERS_OF_TEN = Float64Array.from({ length: EXACT_DIGITS + 1 }, (_, power) => Number(`1e${power}`));

export class LineScanner {
  readonly slots: Int32Array;
  readonly numbers: Float64Array;
  private readonly block: TextBlock;
  private readonly shape: RowShape;
  private readonly width: number;
  private readonly gaps: Gaps;

  /** `names` are an object's fields. A tuple has as many items. */
  constructor(block: TextBlock, shape: RowShape, names: readonly string[]) {
    this.slots = new Int32Array((names.length + 1) * SLOT_SIZE);
    this.numbers = new Float64Array(names.length + 1);
    this.block = block;
    this.shape = shape;
    this.width = names.length;
    this.gaps = new Gaps(names);
  }

  /** Returns the index of the line's line feed, or `BROKEN` if the line is not JSON of the declared shape. */
  scan(start: number): number {
    const slots = this.slots;
    for (let slot = 0; slot < this.width; slot++) slots[slot * SLOT_SIZE] = MISSING;
    return this.shape === "object" ? this.object(start) : this.unnamed(start);
  }

  private object(start: number): number {
    const view = this.block.view;
    let previous = this.gaps.lineStart;
    for (let at = start; ; ) {
      let gap: Gap | undefined = previous.next;
      if (!gap.isAt(view, at)) {
        gap = this.gaps.find(previous, view, this.block.text, at);
        if (gap === undefined) return BROKEN;
      }
      at = (at + gap.length) | 0;
      const slot = gap.slot;
      if (slot === LINE_END) return at - 1;
      at = view.getUint8(at) === QUOTE ? this.string(view, at, slot) : this.number(view, at, slot);
      if (at === BROKEN) return BROKEN;
      previous = gap;
    }
  }

  private unnamed(start: number): number {
    const view = this.block.view;
    let at = this.shape === "tuple" ? this.items(view, start) : this.value(view, start, 0);
    if (at === BROKEN) return BROKEN;
    at = skipSpace(view, at);
    return view.getUint8(at) === LINE_FEED ? at : BROKEN;
  }

  private items(view: DataView, start: number): number {
    let at = skipSpace(view, start);
    if (view.getUint8(at) !== OPEN_BRACKET) return BROKEN;
    const first = skipSpace(view, at + 1);
    if (view.getUint8(first) === CLOSE_BRACKET) return first + 1;
    for (let slot = 0; slot < this.width; slot++) {
      at = this.value(view, at + 1, slot);
      if (at === BROKEN) return BROKEN;
      at = skipSpace(view, at);
      if (view.getUint8(at) !== COMMA) break;
    }
    return view.getUint8(at) === CLOSE_BRACKET ? at + 1 : BROKEN;
  }

  private value(view: DataView, from: number, slot: number): number {
    const start = skipSpace(view, from);
    return view.getUint8(start) === QUOTE ? this.string(view, start, slot) : this.number(view, start, slot);
  }

  private string(view: DataView, start: number, slot: number): number {
    const at = skipOrdinaryText(view, (start + 1) | 0);
    if (view.getUint8(at) === QUOTE) return this.note(slot, SIMPLE_STRING, start, (at + 1) | 0);
    return this.note(slot, OTHER, start, skipRestOfString(view, at));
  }

  /** Also the way in for every value that is not a string. */
  private number(view: DataView, start: number, slot: number): number {
    const negative = view.getUint8(start) === MINUS;
    const first = negative ? (start + 1) | 0 : start;
    let at = first;
    let whole = 0;
    for (let word = view.getInt32(at, true); areDigits(word); word = view.getInt32(at, true)) {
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

  private other(view: DataView, from: number, slot: number): number {
    const start = skipSpace(view, from);
    return this.note(slot, OTHER, start, skipValue(view, start, this.shape === "single" ? 0 : 1));
  }

  private note(slot: number, kind: number, start: number, end: number): number {
    const slots = this.slots;
    const at = slot * SLOT_SIZE;
    slots[at] = kind;
    slots[at + 1] = start;
    slots[at + 2] = end;
    return end;
  }
}

function areDigits(word: number): boolean {
  return (((word + 0x46464646) | (word - 0x30303030)) & 0x80808080) === 0;
}

/** The first digit is the lowest byte. */
function fourDigits(word: number): number {
  const digits = word & 0x0f0f0f0f;
  const pairs = (Math.imul(digits, 10) + (digits >> 8)) & 0x00ff00ff;
  return (pairs & 0xff) * 100 + (pairs >> 16);
}
