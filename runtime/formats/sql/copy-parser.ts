/** Reads the text form of PostgreSQL's COPY, which is also the form of staged rows. */
import { sliceOf } from "../../../dsl/ascii-slices.js";
import type { Row } from "./database.js";

/** Gets a cell that is not null, with its escapes undone. */
export type CellParser = (text: string) => unknown;

const ESCAPED: Readonly<Record<string, string>> = { b: "\b", f: "\f", n: "\n", r: "\r", t: "\t", v: "\v" };

const ZERO = 0x30;
const POINT = 0x2e;
/** So many digits make an exact double, and dividing that by an exact power of ten rounds correctly. */
const EXACT_DIGITS = 15;

/** `block` holds whole lines. A column without a parser stays text. */
export function parseCopyRows(block: Buffer, parsers: readonly (CellParser | undefined)[]): Row[] {
  const text = block.toString();
  const last = parsers.length - 1;
  const rows: Row[] = [];
  let backslash = nextBackslash(text, 0);
  for (let start = 0; start < text.length; ) {
    const row: Row = new Array(parsers.length);
    for (let column = 0; column <= last; column++) {
      const end = text.indexOf(column === last ? "\n" : "\t", start);
      if (end < 0) throw new RangeError("A row has too few cells.");
      const parse = parsers[column];
      const number = parse === Number || parse === parseInteger ? shortDecimal(text, start, end) : Number.NaN;
      if (!Number.isNaN(number)) {
        row[column] = number;
        start = end + 1;
        continue;
      }
      let cell: string | null = sliceOf(text, start, end);
      if (backslash < end) {
        cell = cell === "\\N" ? null : cell.replace(/\\(.)/g, unescaped);
        backslash = nextBackslash(text, end);
      }
      row[column] = cell === null || parse === undefined ? cell : parse(cell);
      start = end + 1;
    }
    rows.push(row);
  }
  return rows;
}

/** `\x`, then hexadecimal digits. */
export function byteaOf(bytes: Uint8Array): string {
  return `\\x${Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).toString("hex")}`;
}

export function parseBytea(text: string): Buffer {
  return Buffer.from(text.slice(2), "hex");
}

/** A number where that is exact, and otherwise a bigint. */
export function parseInteger(text: string): number | bigint {
  return text.length <= EXACT_DIGITS ? Number(text) : BigInt(text);
}

/** The usual number, read without making a string of it. NaN for one that is long, or has a sign or an exponent. */
function shortDecimal(text: string, start: number, end: number): number {
  if (end - start > EXACT_DIGITS) return Number.NaN;
  let digits = 0;
  let scale = 0;
  for (let at = start; at < end; at++) {
    const code = text.charCodeAt(at);
    if (code >= ZERO && code <= ZERO + 9) {
      digits = digits * 10 + (code - ZERO);
      scale *= 10;
    } else if (code === POINT) scale = 1;
    else return Number.NaN;
  }
  return scale === 0 ? digits : digits / scale;
}

function nextBackslash(text: string, from: number): number {
  const at = text.indexOf("\\", from);
  return at < 0 ? text.length : at;
}

function unescaped(_escape: string, letter: string): string {
  return ESCAPED[letter] ?? letter;
}
