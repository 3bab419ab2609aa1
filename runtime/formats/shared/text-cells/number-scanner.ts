import { gatherFlags } from "../../../../dsl/ascii-slices.js";
import { POWERS_OF_TEN } from "../../../codec/index.js";
import type { Spelling } from "./spelling.js";
import { flagNonDigits, fourDigits } from "./words.js";

const ZERO = 0x30;
const MINUS = 0x2d;
const NO_BYTE = 0x100;
/** So many digits make an exact double, and dividing it by an exact power of ten rounds correctly. */
const EXACT_DIGITS = 15;
/** At `n + 4`, a mask of the last `n` bytes of a little-endian word. */
const LAST_BYTES = Int32Array.of(0, 0, 0, 0, 0, -1 << 24, -1 << 16, -1 << 8, -1, -1, -1, -1);

/** Reads the commonest numbers straight from bytes. A result holds only if `end` turns out to be its cell's end. */
export class NumberScanner {
  /** Where the last number ended, or -1 if it needs the careful reading. */
  end = 0;
  readonly decimalMark: string;
  private readonly markDigit: number;
  /** A fraction of this many digits might be a group of thousands. */
  private readonly doubtfulDigits: number;

  /** `spellings` are those of the columns that hold fractions. Where their marks differ, no fraction is read here. */
  constructor(spellings: readonly Spelling[]) {
    const [mark = ".", other] = new Set(spellings.map(({ decimal }) => decimal));
    this.decimalMark = mark;
    this.markDigit = other === undefined ? mark.charCodeAt(0) - ZERO : NO_BYTE;
    this.doubtfulDigits = spellings.some(({ doubtfulMarks }) => doubtfulMarks?.includes(mark)) ? 3 : 0;
  }

  /** Up to seven digits are read without a loop, whose end would be mispredicted. */
  integer(view: DataView, start: number): number {
    const flags = gatherFlags(
      flagNonDigits(view.getInt32(start, true)),
      flagNonDigits(view.getInt32((start + 4) | 0, true)),
    );
    const digits = 31 - Math.clz32(flags & (0 - flags));
    const end = (start + digits) | 0;
    if (digits <= 0 || end < 8) return this.anyInteger(view, start);
    this.end = end;
    const high = view.getInt32((end - 8) | 0, true) & LAST_BYTES[digits];
    const low = view.getInt32((end - 4) | 0, true) & LAST_BYTES[(digits + 4) | 0];
    return (Math.imul(fourDigits(high), 10_000) + fourDigits(low)) | 0;
  }

  private anyInteger(view: DataView, start: number): number {
    const negative = view.getUint8(start) === MINUS;
    const first = negative ? start + 1 : start;
    let at = first;
    let value = 0;
    for (let digit = view.getUint8(at) - ZERO; digit >>> 0 < 10; digit = view.getUint8(++at) - ZERO)
      value = value * 10 + digit;
    this.end = (at - first - 1) >>> 0 < EXACT_DIGITS ? at : -1;
    return negative ? 0 - value : value;
  }

  decimal(bytes: Buffer, start: number): number {
    // Signs come at random, so they are handled without a branch.
    const signBytes = ((bytes[start] ^ MINUS) - 1) >>> 31;
    const first = start + signBytes;
    let at = first;
    let value = 0;
    let decimals = 0;
    let digit = bytes[at] - ZERO;
    for (; digit >>> 0 < 10; digit = bytes[++at] - ZERO) value = value * 10 + digit;
    let usual = at > first;
    if (digit === this.markDigit) {
      const point = at;
      for (digit = bytes[++at] - ZERO; digit >>> 0 < 10; digit = bytes[++at] - ZERO) value = value * 10 + digit;
      decimals = at - point - 1;
      usual &&= decimals !== this.doubtfulDigits;
    }
    this.end = usual && at - first <= EXACT_DIGITS ? at : -1;
    return (value * (1 - 2 * signBytes)) / POWERS_OF_TEN[decimals & 15];
  }
}
