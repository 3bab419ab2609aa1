/** What a file's first rows show of the program that wrote it. */
import type { Column } from "../../../dsl/columns.js";
import { provenDecimalMark } from "../text-cells/numbers.js";
import type { Row } from "./rows.js";

const NUMBER_TYPES = ["int", "float", "bigint"];
const QUOTED_WORD = /^"\p{L}[\p{L}\d_ ]*"$/u;
const QUOTED = /"[^"]*"/g;

/** Whether each separator has a space after it, as in `1, Oslo, 12.5`, or else a quote. */
export function padsCells(rows: readonly Row[], separator: string): boolean {
  const later = rows.flatMap((row) => outline(row).split(separator).slice(1));
  const bare = later.filter((cell) => cell !== "" && !cell.startsWith('"'));
  return separator !== " " && bare.length > 0 && bare.every((cell) => cell.startsWith(" "));
}

/** A program that quotes plain words, and never leaves a cell bare, has only `""` for null. */
export function quotesNulls(rows: readonly Row[], separator: string): boolean {
  const isQuotedWord = (cell: string): boolean => QUOTED_WORD.test(cell) && !cell.includes(separator[0]);
  const quotesWord = ({ text }: Row): boolean => text.includes('"') && text.split(separator).some(isQuotedWord);
  return rows.some(quotesWord) && !rows.some((row) => outline(row).split(separator).includes(""));
}

/** The decimal marks that the numeric columns show beyond doubt. */
export function decimalMarks(
  rows: readonly Row[],
  columns: readonly Column[],
  places: readonly number[],
): Set<unknown> {
  const numeric = places.filter((_, index) => NUMBER_TYPES.includes(columns[index].type));
  const cells = rows.flatMap((row) => numeric.map((place) => row.cells[place] ?? ""));
  // Usual numbers are told apart here, as a task may open thousands of files.
  const markOf = (cell: string) => (/^-?\d+\.\d\d?$/.test(cell) ? "." : /[.,]/.test(cell) && provenDecimalMark(cell));
  return new Set(cells.map(markOf));
}

/** The row without what is between its quotes. */
function outline(row: Row): string {
  return row.text.replace(QUOTED, '""');
}
