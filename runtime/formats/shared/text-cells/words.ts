/** SWAR tests on four bytes, read as one little-endian word. Only the lowest flag of a result is sure to be right. */
import { gatherFlags } from "../../../../dsl/ascii-slices.js";

const ONES = 0x01010101;
const HIGH_BITS = 0x80808080 | 0;

/** A word that holds `byte` four times. */
export function repeated(byte: number): number {
  return Math.imul(byte, ONES);
}

/** Flags the bytes that equal those of `pattern`. */
export function flagEqual(word: number, pattern: number): number {
  const difference = word ^ pattern;
  return (difference - ONES) & ~difference & HIGH_BITS;
}

/** Flags the bytes up to a carriage return: every line break, and some other control characters. */
export function flagControls(word: number): number {
  return (word - 0x0e0e0e0e) & ~word & HIGH_BITS;
}

export function flagNonAscii(word: number): number {
  return word & HIGH_BITS;
}

export function flagNonDigits(word: number): number {
  return ((word + 0x46464646) | (word - 0x30303030)) & HIGH_BITS;
}

/** The number that four digits spell. The first is the lowest byte, and a zero byte counts as 0. */
export function fourDigits(word: number): number {
  const digits = word & 0x0f0f0f0f;
  const pairs = (Math.imul(digits, 10) + (digits >> 8)) & 0x00ff00ff;
  return (pairs & 0xff) * 100 + (pairs >> 16);
}

/** For a word of ASCII: `flagControls` and two of `flagEqual` in fewer steps. Only `hasFlags` can read the result. */
export function flagInAscii(word: number, first: number, second: number): number {
  return (word - 0x0e0e0e0e) | ((word ^ first) - ONES) | ((word ^ second) - ONES);
}

/** For a range of ASCII whose length is a multiple of 16. Only `hasFlags` can read the result. */
export function flagControlsIn(view: DataView, start: number, end: number): number {
  let flags = 0;
  for (let at = start; at < end; at = (at + 16) | 0) {
    flags |= (view.getInt32(at, true) - 0x0e0e0e0e) | (view.getInt32((at + 4) | 0, true) - 0x0e0e0e0e);
    flags |= (view.getInt32((at + 8) | 0, true) - 0x0e0e0e0e) | (view.getInt32((at + 12) | 0, true) - 0x0e0e0e0e);
  }
  return flags;
}

export function hasFlags(flags: number): boolean {
  return (flags & HIGH_BITS) !== 0;
}

/** Keeps from 1 to 4 bytes of a word, and makes the others DEL, which is ASCII and no control of ours. */
export function padded(word: number, count: number): number {
  const kept = -1 >>> (32 - 8 * count);
  return (word & kept) | (0x7f7f7f7f & ~kept);
}

/** Which byte of the word has the lowest flag. */
export function firstFlagged(flags: number): number {
  return (31 - Math.clz32(flags & (0 - flags))) >> 3;
}

/**
 * Finds the first separator, control character or non-ASCII byte. It tests 16 bytes per branch, since the branch is
 * unpredictable, and is unrolled by hand, since V8 would not inline so many calls.
 */
export function endOfPlainText(view: DataView, start: number, separators: number): number {
  for (let at = start; ; at = (at + 16) | 0) {
    let first = view.getInt32(at, true);
    let second = view.getInt32((at + 4) | 0, true);
    let third = view.getInt32((at + 8) | 0, true);
    let last = view.getInt32((at + 12) | 0, true);
    first = (first | (first - 0x0e0e0e0e) | ((first ^ separators) - ONES)) & HIGH_BITS;
    second = (second | (second - 0x0e0e0e0e) | ((second ^ separators) - ONES)) & HIGH_BITS;
    third = (third | (third - 0x0e0e0e0e) | ((third ^ separators) - ONES)) & HIGH_BITS;
    last = (last | (last - 0x0e0e0e0e) | ((last ^ separators) - ONES)) & HIGH_BITS;
    const flags = gatherFlags(first, second) | (gatherFlags(third, last) << 8);
    if (flags !== 0) return (at + 31 - Math.clz32(flags & (0 - flags))) | 0;
  }
}
