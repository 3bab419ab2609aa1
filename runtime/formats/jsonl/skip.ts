/**
 * Checks JSON in place. Each function takes the index at which something starts and returns the index after it, or
 * `BROKEN`. The text ends with a line feed, which nothing passes, and 16 more bytes can be read.
 */
import { MAX_NESTING } from "../../codec/index.js";
import { firstFlagged } from "../shared/text-cells/words.js";

export const BROKEN = -1;

export const TAB = 0x09;
export const LINE_FEED = 0x0a;
export const CARRIAGE_RETURN = 0x0d;
export const SPACE = 0x20;
export const QUOTE = 0x22;
export const COMMA = 0x2c;
export const MINUS = 0x2d;
export const POINT = 0x2e;
export const ZERO = 0x30;
export const COLON = 0x3a;
export const OPEN_BRACKET = 0x5b;
export const BACKSLASH = 0x5c;
export const CLOSE_BRACKET = 0x5d;
export const LETTER_F = 0x66;
export const LETTER_N = 0x6e;
export const LETTER_T = 0x74;
export const OPEN_BRACE = 0x7b;
export const CLOSE_BRACE = 0x7d;
const PLUS = 0x2b;
const LETTER_E = 0x65;
const LETTER_U = 0x75;
export const LOWER_CASE = 0x20;

/** Four letters as a little-endian word. */
const [TRUE, NULL, ALSE, NAN, INFI, NITY] = ["true", "null", "alse", "NaN\0", "Infi", "nity"].map((word) =>
  Buffer.from(word).readInt32LE(),
);
const ESCAPES = byteSet('"\\/bfnrt');
const HEX_DIGITS = byteSet("0123456789abcdefABCDEF");
/** The byte that closes each open array or object. */
const closers = new Uint8Array(MAX_NESTING);

export function skipSpace(view: DataView, from: number): number {
  let at = from;
  for (let byte = view.getUint8(at); byte <= SPACE; byte = view.getUint8(++at)) {
    if (byte !== SPACE && byte !== TAB && byte !== CARRIAGE_RETURN) break;
  }
  return at;
}

/** Finds the first quote, backslash, control character or non-ASCII byte, four bytes at a time. */
export function skipOrdinaryText(view: DataView, from: number): number {
  for (let at = from; ; at = (at + 4) | 0) {
    const word = view.getInt32(at, true);
    // Flipping bit 1 puts the quote just above the control characters, so one subtraction finds them all.
    const found = (((word ^ 0x02020202) - 0x21212121) | ((word ^ 0x5c5c5c5c) - 0x01010101)) & 0x80808080;
    if (found !== 0) return (at + firstFlagged(found)) | 0;
  }
}

/** From anywhere between a string's characters. The caller checks that the bytes are UTF-8. */
export function skipRestOfString(view: DataView, from: number): number {
  for (let at = from; ; ) {
    at = skipOrdinaryText(view, at);
    const byte = view.getUint8(at);
    if (byte === QUOTE) return at + 1;
    if (byte < SPACE) return BROKEN;
    if (byte === BACKSLASH) {
      at = skipEscape(view, at);
      if (at === BROKEN) return BROKEN;
    } else {
      while (view.getUint8(at) > 0x7f) at++;
    }
  }
}

/** Passes `"name":` and the space around it. */
export function skipName(view: DataView, from: number): number {
  let at = skipSpace(view, from);
  if (view.getUint8(at) !== QUOTE) return BROKEN;
  at = skipRestOfString(view, at + 1);
  if (at === BROKEN) return BROKEN;
  at = skipSpace(view, at);
  return view.getUint8(at) === COLON ? at + 1 : BROKEN;
}

/** Any value, which lies inside `outerDepth` arrays and objects. */
export function skipValue(view: DataView, from: number, outerDepth: number): number {
  let depth = outerDepth;
  for (let at = from; ; ) {
    at = skipSpace(view, at);
    const first = view.getUint8(at);
    if (first === QUOTE) at = skipRestOfString(view, at + 1);
    else if (first !== OPEN_BRACE && first !== OPEN_BRACKET) at = skipScalar(view, at);
    else {
      if (depth === MAX_NESTING) return BROKEN;
      const closer = first + 2;
      at = skipSpace(view, at + 1);
      if (view.getUint8(at) !== closer) {
        closers[depth++] = closer;
        if (first === OPEN_BRACE) at = skipName(view, at);
        if (at === BROKEN) return BROKEN;
        continue;
      }
      at++;
    }
    if (at === BROKEN) return BROKEN;
    for (; ; depth--) {
      if (depth === outerDepth) return at;
      at = skipSpace(view, at);
      const byte = view.getUint8(at++);
      if (byte === COMMA) break;
      if (byte !== closers[depth - 1]) return BROKEN;
    }
    if (closers[depth - 1] === CLOSE_BRACE) at = skipName(view, at);
    if (at === BROKEN) return BROKEN;
  }
}

/** A number, `true`, `false` or `null`, or one of the words that Python writes for a number that is not finite. */
export function skipScalar(view: DataView, at: number): number {
  if (view.getUint8(at) <= ZERO + 9) return skipNumber(view, at);
  const word = view.getInt32(at, true);
  if (word === TRUE || word === NULL) return at + 4;
  return (word & 0xff) === LETTER_F && view.getInt32(at + 1, true) === ALSE ? at + 5 : skipNonFinite(view, at);
}

export function isExponent(byte: number): boolean {
  return (byte | LOWER_CASE) === LETTER_E;
}

function skipNumber(view: DataView, from: number): number {
  let at = view.getUint8(from) === MINUS ? from + 1 : from;
  const first = at;
  at = view.getUint8(at) === ZERO ? at + 1 : skipDigits(view, at);
  if (at === BROKEN) return skipInfinity(view, first);
  if (view.getUint8(at) === POINT) at = skipDigits(view, at + 1);
  if (at === BROKEN || !isExponent(view.getUint8(at))) return at;
  const sign = view.getUint8(at + 1);
  return skipDigits(view, sign === PLUS || sign === MINUS ? at + 2 : at + 1);
}

function skipNonFinite(view: DataView, at: number): number {
  return (view.getInt32(at, true) & 0xffffff) === NAN ? at + 3 : skipInfinity(view, at);
}

function skipInfinity(view: DataView, at: number): number {
  return view.getInt32(at, true) === INFI && view.getInt32(at + 4, true) === NITY ? at + 8 : BROKEN;
}

function skipDigits(view: DataView, from: number): number {
  let at = from;
  while ((view.getUint8(at) - ZERO) >>> 0 <= 9) at++;
  return at === from ? BROKEN : at;
}

function skipEscape(view: DataView, at: number): number {
  const letter = view.getUint8(at + 1);
  if (letter !== LETTER_U) return ESCAPES[letter] === 1 ? at + 2 : BROKEN;
  for (let digit = at + 2; digit < at + 6; digit++) if (HEX_DIGITS[view.getUint8(digit)] === 0) return BROKEN;
  return at + 6;
}

function byteSet(characters: string): Uint8Array {
  const set = new Uint8Array(256);
  for (const byte of Buffer.from(characters)) set[byte] = 1;
  return set;
}
