/** Rows as strings, for the few at the head of a file. */
import type { TextBlock } from "../shared/lines/text-block.js";
import { FIRST_MARK } from "../shared/text-cells/text-cells.js";
import type { Dialect } from "./dialect.js";
import { unescapeBare, unescapeQuoted } from "./escapes.js";
import { RowScanner } from "./row-scanner.js";

export const MAX_COLUMNS = 100_000;
const QUOTED_CELL = /^ *"(.*)" *$/s;
const marks = new Int32Array(FIRST_MARK + MAX_COLUMNS + 1);

export interface Row {
  /** None for a comment. */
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
  return scanRow(new RowScanner(block, dialect, marks), block, dialect, start);
}

/** The rows that are not blank, of those that the block holds. */
export function* eachRow(block: TextBlock, dialect: Dialect, start: number): Generator<Row> {
  const scanner = new RowScanner(block, dialect, marks);
  for (let row = scanRow(scanner, block, dialect, start); row; row = scanRow(scanner, block, dialect, row.next)) {
    if (!isBlank(row)) yield row;
  }
}

/** The first `count` of `eachRow`. */
export function rowsFrom(block: TextBlock, dialect: Dialect, start: number, count: number): Row[] {
  const rows: Row[] = [];
  for (const row of eachRow(block, dialect, start)) if (rows.push(row) === count) break;
  return rows;
}

export function isBlank(row: Row): boolean {
  return !row.cells.some(isFilled);
}

export function isFilled(cell: string): boolean {
  return cell.trim() !== "";
}

/** How many cells a row has, less the empty ones at its end. */
export function extentOf(row: Row): number {
  return row.cells.findLastIndex(isFilled) + 1;
}

/** The text for which a cell stands, without its quotes and escapes. */
export function unquote(cell: string, dialect: Dialect): string {
  const { quotes, escape: mark, bareEscape } = dialect;
  const inner = quotes && (cell[0] === '"' || cell[0] === " ") ? QUOTED_CELL.exec(cell)?.[1] : undefined;
  if (inner === undefined)
    return bareEscape && cell.includes(bareEscape) ? unescapeBare(cell, bareEscape, dialect) : cell;
  return mark === undefined ? inner.replaceAll('""', '"') : unescapeQuoted(inner, mark);
}

function scanRow(scanner: RowScanner, block: TextBlock, dialect: Dialect, start: number): Row | undefined {
  scanner.clear();
  const end = start < block.length ? scanner.scan(start) : -1;
  if (end < 0) return undefined;
  const gap = start - marks[FIRST_MARK];
  const cells: string[] = [];
  for (let mark = FIRST_MARK; cells.length < Math.min(scanner.count, MAX_COLUMNS); mark++) {
    const first = dialect.padded ? block.afterSpaces(marks[mark] + gap) : marks[mark] + gap;
    cells.push(unquote(block.decode(first, marks[mark + 1]), dialect));
  }
  const flawed = scanner.flaw !== undefined || scanner.count > MAX_COLUMNS;
  return { cells, text: block.decode(start, end), start, next: scanner.next, flawed };
}
