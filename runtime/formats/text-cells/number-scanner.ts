import type { Spelling } from "./spelling.js";

const ZERO = 0x30;
const MINUS = 0x2d;
/** So many digits make an exact double, and dividing it by an exact power of ten rounds correctly. */
const EXACT_DIGITS = 15;
const POWERS_OF_TEN = Float64Array.from({ length: EXACT_DIGITS + 1 }, (_, power) => Number(`1e${power}`));

/** Reads the commonest numbers straight from bytes. A result holds only if `end` turns out to be its cell's end. */
export class NumberScanner {
  /** Where the last number ended, or -1 if it needs the careful reading. */
  end = 0;
  readonly decimalMark: string;
  private readonly markDigit: number;
  /** A fraction of this many digits might be a group of thousands. */
  private readonly doubtfulDigits: number;

  constructor({ decimal, pointMayGroup }: Spelling, likelyDecimal = ".") {
    this.decimalMark = decimal ?? likelyDecimal;
    this.markDigit = this.decimalMark.charCodeAt(0) - ZERO;
    this.doubtfulDigits = decimal === undefined && (likelyDecimal === "," || pointMayGroup) ? 3 : 0;
  }

  integer(bytes: Buffer, start: number): number {
    const negative = bytes[start] === MINUS;
    const first = negative ? start + 1 : start;
    let at = first;
    let value = 0;
    for (let digit = bytes[at] - ZERO; digit >>> 0 < 10; digit = bytes[++at] - ZERO) value = value * 10 + digit;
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
