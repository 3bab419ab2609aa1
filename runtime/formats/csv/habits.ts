/** What a file's first rows show of the program that wrote it. */
import { outline } from "./dialect.js";
import { extentOf, type Row } from "./rows.js";

const QUOTED_WORD = /^"\p{L}[\p{L}\d_ ]*"$/u;
const BARE_NULL = /^(?:\\N|NULL|NA|)$/;

/** Whether each separator has a space after it, as in `1, Oslo, 12.5`, or else a quote. */
export function padsCells(rows: readonly Row[], separator: string): boolean {
  const later = rows.flatMap((row) => outline(row.text).split(separator).slice(1));
  const bare = later.filter((cell) => cell !== "" && !cell.startsWith('"'));
  return separator !== " " && bare.length > 0 && bare.every((cell) => cell.startsWith(" "));
}

/** A program that quotes plain words, and writes no null without quotes, has only `""` for null. */
export function quotesNulls(header: Row | undefined, records: readonly Row[], separator: string): boolean {
  // `to.csv` quotes this one word, so that no record repeats the header.
  const lastName = `"${header?.cells.at(-1)}"`;
  const rows = header ? [header, ...records] : records;
  const isQuotedWord = (cell: string, row: Row): boolean =>
    QUOTED_WORD.test(cell) && !cell.includes(separator[0]) && (cell !== lastName || row === header);
  const quotesWord = (row: Row): boolean =>
    row.text.includes('"') && row.text.split(separator).some((cell) => isQuotedWord(cell, row));
  const bareCellsOf = ({ text }: Row): string[] => outline(text).split(separator);
  return rows.some(quotesWord) && !rows.flatMap(bareCellsOf).some((cell) => BARE_NULL.test(cell));
}

/** Whether rows have more than `width` cells by design, so that an empty cell past it is no stray separator. */
export function areWider(rows: readonly Row[], width: number): boolean {
  return rows.every((row) => row.cells.length > width) && rows.some((row) => extentOf(row) > width);
}
