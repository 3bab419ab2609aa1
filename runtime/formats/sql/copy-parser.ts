/** Reads the text form of PostgreSQL's COPY, which is also the form of staged rows. */
import type { Row } from "./database.js";

/** Gets a cell that is not null, with its escapes undone. */
export type CellParser = (text: string) => unknown;

const ESCAPED: Readonly<Record<string, string>> = { b: "\b", f: "\f", n: "\n", r: "\r", t: "\t", v: "\v" };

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
      let cell: string | null = text.slice(start, end);
      if (backslash < end) {
        cell = cell === "\\N" ? null : cell.replace(/\\(.)/g, unescaped);
        backslash = nextBackslash(text, end);
      }
      const parse = parsers[column];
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

function nextBackslash(text: string, from: number): number {
  const at = text.indexOf("\\", from);
  return at < 0 ? text.length : at;
}

function unescaped(_escape: string, letter: string): string {
  return ESCAPED[letter] ?? letter;
}
