/** Finds a file's header, and with it the separator, by the names of the columns that the job wants. */
import { UsageError } from "../../errors.js";
import type { RowSchema } from "../format.js";
import type { TextBlock } from "../lines/text-block.js";
import { describeValue } from "../plain/mismatch.js";
import { type Match, matchColumns, type Wanted } from "./match-columns.js";
import type { Dialect } from "./row-scanner.js";
import { isBlank, type Row, rowAt } from "./rows.js";

/** Blank lines do not count. */
const MAX_TITLE_LINES = 100;
const SHOWN_NAMES = 20;

export interface Header {
  readonly dialect: Dialect;
  readonly row: Row;
  readonly match: Match;
}

/**
 * The row with the most wanted names, of those that the block holds; the first, of equals. Each line is tried as a row's
 * start, so a stray quote in a title does no harm.
 */
export function findHeader(block: TextBlock, start: number, dialects: readonly Dialect[], wanted: readonly Wanted[]) {
  let best: Header | undefined;
  const lineBreaks = /[\r\n]+/g;
  for (let at = start, lines = 0; lines <= MAX_TITLE_LINES; at = lineBreaks.lastIndex) {
    let blank = false;
    for (const dialect of dialects) {
      const row = rowAt(block, dialect, at);
      if (row === undefined || row.flawed) continue;
      blank ||= isBlank(row);
      if (blank) break;
      const header = { dialect, row, match: matchColumns(wanted, row.cells) };
      if (best === undefined || isBetter(header, best)) best = header;
      if (header.match.found === wanted.length && row.cells.length > 1) return header;
    }
    if (!blank) lines++;
    // Only a title of one cell can pass for a header. Past any other, rows are data whatever they say.
    if (best !== undefined && fits(best) && best.row.cells.filter(Boolean).length > 1) break;
    lineBreaks.lastIndex = at;
    if (!lineBreaks.test(block.text)) break;
  }
  return best;
}

export function fits({ match }: Header): boolean {
  return match.missing.length === 0 && match.found > 0;
}

function isBetter(header: Header, best: Header): boolean {
  if (fits(header) !== fits(best)) return fits(header);
  if (header.match.found !== best.match.found) return header.match.found > best.match.found;
  const comparable = header.match.found === 0 || header.row.start === best.row.start;
  return comparable && header.row.cells.length > best.row.cells.length;
}

export function missingHeaderError(
  path: string,
  wanted: readonly Wanted[],
  closest: Header | undefined,
  value: RowSchema,
): UsageError {
  const lacking = closest?.match.missing.length ? closest.match.missing : wanted.map(({ heading }) => heading);
  const problem = `${path} has no header with the ${lacking.length > 1 ? "columns" : "column"} ${listOf(lacking)}.`;
  const cells = closest?.row.cells ?? [];
  const seen = closest === undefined ? "" : ` The closest row has ${listOf(cells)}.`;
  return new UsageError(`${problem}${seen} ${adviceFor(cells, closest?.match.found ?? 0, value)}`);
}

function adviceFor(cells: readonly string[], found: number, value: RowSchema): string {
  if (cells.some((cell) => cell.includes("\0") || cell.includes("\ufffd"))) {
    return "If the file is text in another encoding, declare it with the encoding option or --encoding.";
  }
  if (value.shape === "single" && value.columns[0].type === "plain") {
    return "A record, array or union is one cell of JSON. To read a row's columns, declare a z.object() of them.";
  }
  const rename = 'say what the file calls each with columns: { field: "Heading" }';
  if (found > 0) return `Make a column .optional() if it may be absent, or ${rename}.`;
  return `Declare header: false if the file has none, declare its delimiter, or ${rename}.`;
}

function listOf(names: readonly string[]): string {
  return names.slice(0, SHOWN_NAMES).map(describeValue).join(", ") + (names.length > SHOWN_NAMES ? ", ..." : "");
}
