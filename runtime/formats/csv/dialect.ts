/** How a file marks its cells and rows, from its options and its head. */
import type { CsvInputOptions } from "../../../dsl/formats/csv.js";
import { escapesBareCells } from "./escapes.js";

export const CONTROL_A = "\x01";
const SEPARATORS = [",", ";", "\t", "|", CONTROL_A];
const SEPARATOR_LINE = /("?)sep=([^\r\n"])\1[ \t,;]*(?:\r\n?|\n)/iy;
const QUOTED = /"[^"]*"/g;
const LONE_RETURN = /\r(?!\r?\n|\r?$)/g;
const ENDS_WITH_LF_CR = /^[^\n]*\n\r[^\r\n]/;

export interface Dialect {
  readonly separator: string;
  /** False when a quote is a character like any other. */
  readonly quotes: boolean;
  /** True when a CR with no LF after it ends a row. Otherwise it is text. */
  readonly returnEndsRow: boolean;
  /** True when spaces at the start of a cell are not part of it. */
  readonly padded?: boolean;
  /** Makes the next character of a quoted cell text. */
  readonly escape?: string;
  /** `escape`, if it does so outside quotes too. */
  readonly bareEscape?: string;
  /** A line that starts with this is no row. */
  readonly comment?: string;
}

export function hasHeader({ header, columns }: CsvInputOptions): boolean {
  return header ?? !Array.isArray(columns);
}

/** The dialects that a file may have, and where its rows start. `head` is its first block, as latin1. */
export function dialectsOf(head: string, from: number, options: CsvInputOptions) {
  SEPARATOR_LINE.lastIndex = from;
  const line = SEPARATOR_LINE.exec(head);
  // Quoted, and with no header to follow, it is a row.
  const named = line?.[1] && !hasHeader(options) ? null : line;
  const known = options.delimiter ?? named?.[2];
  const start = from + (named?.[0].length ?? 0);
  const text = head.slice(start);
  const quotes = options.quote !== false;
  const mark = options.escape === '"' ? undefined : options.escape;
  const loneReturns = text.includes("\r") && text.search(LONE_RETURN) >= 0;
  const dialects = (known ? [known] : SEPARATORS).map(
    (separator): Dialect => ({
      separator,
      quotes,
      returnEndsRow: loneReturns && returnsEndRows(quotes ? outline(text) : text, separator),
      escape: mark,
      bareEscape: mark !== undefined && (!quotes || escapesBareCells(text, mark, separator)) ? mark : undefined,
      comment: options.comment,
    }),
  );
  return { dialects, start };
}

/** The text without what is between its quotes. */
export function outline(text: string): string {
  return text.replace(QUOTED, '""');
}

/** A lone CR ends rows if little else does, or if it stands between what look like two whole rows. */
function returnsEndRows(text: string, separator: string): boolean {
  const separatorsIn = (row: string): number => row.split(separator).length - 1;
  const lines = text.split("\n").map((line) => line.split("\r").filter(Boolean));
  const usual = lines.flatMap((pieces) => (pieces.length === 1 ? separatorsIn(pieces[0]) : [])).sort((a, b) => a - b);
  if (usual.length === 0 && (text.match(LONE_RETURN)?.length ?? 0) >= lines.length) return true;
  const widest = lines.flat().reduce((most, piece) => Math.max(most, separatorsIn(piece)), 0);
  const isWhole = (piece: string): boolean => separatorsIn(piece) >= Math.max(1, usual[usual.length >> 1] ?? widest);
  return ENDS_WITH_LF_CR.test(text) || lines.some((pieces) => pieces.filter(isWhole).length > 1);
}
