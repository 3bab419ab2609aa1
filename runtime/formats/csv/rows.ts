/** Rows as strings, for the few at the head of a file. */
import type { TextBlock } from "../lines/text-block.js";
import { FIRST_MARK } from "../text-cells/text-cells.js";
import { type Dialect, RowScanner } from "./row-scanner.js";

export const MAX_COLUMNS = 100_000;
const marks = new Int32Array(FIRST_MARK + MAX_COLUMNS + 1);

export interface Row {
  readonly cells: readonly string[];
  /** As it is in the file. */
  readonly text: string;
  /** Where it starts in the block, and where the next does. */
  readonly start: number;
  readonly next: number;
  /** Its quotes are wrong, or it has too many cells. */
  readonly flawed: boolean;
}

/** Undefined if the block ends first. */
export function rowAt(block: TextBlock, dialect: Dialect, start: number): Row | undefined {
  const scanner = new RowScanner(block, dialect, marks);
  const end = start < block.length ? scanner.scan(start) : -1;
  if (end < 0) return undefined;
  const gap = Buffer.byteLength(dialect.separator);
  const cells: string[] = [];
  for (let mark = FIRST_MARK; cells.length < Math.min(scanner.count, MAX_COLUMNS); mark++) {
    const cell = block.decode(scanner.afterPadding(marks[mark] + gap), marks[mark + 1]);
    cells.push(dialect.quotes ? unquote(cell) : cell);
  }
  return {
    cells,
    text: block.decode(start, end),
    start,
    next: scanner.next,
    flawed: scanner.flaw !== undefined || scanner.count > MAX_COLUMNS,
  };
}

/** Up to `count` rows that are not blank, from those that the block holds. */
export function rowsFrom(block: TextBlock, dialect: Dialect, start: number, count: number): Row[] {
  const rows: Row[] = [];
  for (let row = rowAt(block, dialect, start); row && rows.length < count; row = rowAt(block, dialect, row.next)) {
    if (!isBlank(row)) rows.push(row);
  }
  return rows;
}

export function isBlank(row: Row): boolean {
  return row.cells.every((cell) => cell.trim() === "");
}

export function unquote(cell: string): string {
  if (!cell.startsWith('"')) return cell;
  const inner = cell.slice(1, -1);
  return inner.includes('"') ? inner.replaceAll('""', '"') : inner;
}
