/** Finds a table in the head of a file, with no schema to go by: its separator, its width and its header. */

import type { CsvInputOptions } from "../../../dsl/formats/csv.js";
import { type Dialect, dialectsOf } from "../csv/dialect.js";
import { NOT_DECIMAL_COMMA } from "../csv/layout.js";
import { extentOf, isFilled, type Row, rowsFrom } from "../csv/rows.js";
import type { TextBlock } from "../shared/lines/index.js";
import { findHeadings } from "./headings.js";

const SAMPLE_ROWS = 500;
const DECIMAL_COMMA = /^-?[\d.]+(?:,\d+)?$/;

export interface Table extends Grid {
  /** False if a reader would not find the separator by itself. */
  readonly isUsual: boolean;
  /** The header, or else the first record. */
  readonly first: Row;
  readonly hasHeader: boolean;
  /** True if records start with a cell that the header lacks, as R writes them. */
  readonly hasRowNames: boolean;
  /** How many lines above `first` are not blank. */
  readonly titles: number;
}

interface Grid {
  readonly dialect: Dialect;
  readonly rows: readonly Row[];
  /** How many cells a record has. */
  readonly width: number;
  /** The share of rows that have the commonest number of cells. */
  readonly share: number;
}

/** Undefined if the head has no rows. */
export function findTable(block: TextBlock, from: number, options: CsvInputOptions): Table | undefined {
  const gridsOf = (given: CsvInputOptions): Grid[] => {
    const { dialects, start } = dialectsOf(block.text, from, given);
    return dialects.map((dialect) => gridOf(dialect, rowsFrom(block, dialect, start, SAMPLE_ROWS)));
  };
  const grids = gridsOf(options);
  const usual = grids.filter(({ width }) => width > 1).sort(byLikelihood)[0] ?? grids[0];
  const other =
    options.delimiter === undefined
      ? otherSeparator(usual, () => gridsOf({ ...options, delimiter: " " })[0])
      : undefined;
  const { dialect, rows, width, share } = other === undefined ? usual : gridsOf({ ...options, delimiter: other })[0];
  if (rows.length === 0) return undefined;
  const { index, isHeader } = findHeadings(rows, width);
  const first = rows[index];
  const hasRowNames =
    isHeader && first.cells.length === width - 1 && rows.slice(index + 1).some((row) => extentOf(row) === width);
  const isUsual = other === undefined;
  const recordWidth = isHeader ? first.cells.length + Number(hasRowNames) : width;
  return { dialect, isUsual, width: recordWidth, share, first, hasHeader: isHeader, hasRowNames, titles: index, rows };
}

function gridOf(dialect: Dialect, all: readonly Row[]): Grid {
  const rows = all.filter(({ flawed }) => !flawed);
  const counts = new Map<number, number>();
  for (const { cells } of rows) counts.set(cells.length, (counts.get(cells.length) ?? 0) + 1);
  // Titles and remarks may outnumber the rows of a short table, but those come last or nearly so.
  const tail = rows.slice(-3).filter(({ cells }) => cells.length > 1);
  if (tail.length > 1 && tail.every(({ cells }) => cells.length === rows.at(-1)?.cells.length)) counts.delete(1);
  const [width, count] = [...counts].sort((a, b) => b[1] - a[1] || b[0] - a[0])[0] ?? [0, 0];
  return { dialect, rows, width, share: count / Math.max(1, all.length) };
}

function byLikelihood(a: Grid, b: Grid): number {
  return b.share - a.share || rarityOf(b) - rarityOf(a) || b.width - a.width;
}

/** Text seldom holds a control character, and commas between digits may be decimal marks. */
function rarityOf({ dialect: { separator }, rows }: Grid): number {
  if (separator < " ") return 2;
  return Number(separator !== "," || rows.some(({ text }) => NOT_DECIMAL_COMMA.test(text)));
}

/** For one column of decimal commas under a heading, and for numbers with single spaces between them. */
function otherSeparator({ dialect, rows, width }: Grid, bySpaces: () => Grid): string | undefined {
  const [first, ...rest] = rows;
  const isOneHeading = dialect.separator === "," && first?.cells.length === 1 && width === 2;
  if (isOneHeading && rest.every(({ text }) => DECIMAL_COMMA.test(text))) return ";";
  if (width > 1) return undefined;
  const spaced = bySpaces();
  const records = spaced.rows.slice(1);
  const isRegular =
    records.length > 1 && records.every(({ cells }) => cells.length === spaced.width && cells.every(isFilled));
  const hasFields = records.every(({ text }) => /"| -?\d+\.\d+(?: |$)/.test(text)) || spaced.width > 3;
  return spaced.width > 1 && isRegular && hasFields && spaced.rows[0].cells.length >= spaced.width - 1
    ? " "
    : undefined;
}
