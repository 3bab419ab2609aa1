/** Finds a file's header, and with it the separator, by the names of the columns that the job wants. */
import { UsageError } from "../../base/index.js";
import { describeValue } from "../../codec/index.js";
import type { RowSchema } from "../format.js";
import { asLatin1, type TextBlock } from "../shared/lines/text-block.js";
import type { Dialect } from "./dialect.js";
import { type Match, matchColumns, type Wanted } from "./match-columns.js";
import { extentOf, isBlank, isFilled, type Row, rowAt } from "./rows.js";

/** Blank lines do not count. */
const MAX_TITLE_LINES = 100;
/** After so many rows as long as itself, a row is not taken for a title. */
const CONFIRMING_ROWS = 3;
const SHOWN_NAMES = 20;

export interface Header {
  readonly dialect: Dialect;
  readonly row: Row;
  readonly match: Match;
}

/** What lies between the best header so far and the line that is being tried. */
interface Between {
  blankLine: boolean;
  /** Rows that could be its records. */
  records: number;
}

/**
 * The row with the most wanted names, of those that the block holds, unless it proves to be a title. Each line is tried
 * as a row's start, so a stray quote in a title does no harm.
 */
export function findHeader(block: TextBlock, start: number, dialects: readonly Dialect[], wanted: readonly Wanted[]) {
  let best: Header | undefined;
  let between: Between = { blankLine: false, records: 0 };
  const lineBreak = dialects.some(({ returnEndsRow }) => returnEndsRow) ? /\r+\n?|\n/g : /\n/g;
  const present = dialects.filter(({ separator }, index) => index === 0 || block.text.includes(asLatin1(separator)));
  for (let at = start, lines = 0; lines <= MAX_TITLE_LINES; at = lineBreak.lastIndex) {
    let blank = false;
    for (const dialect of present) {
      const row = rowAt(block, dialect, at);
      if (row === undefined || row.flawed) continue;
      blank = isBlank(row);
      if (blank) break;
      const header = { dialect, row, match: matchColumns(wanted, row.cells) };
      if (best === undefined || isBetter(header, best, between))
        [best, between] = [header, { blankLine: false, records: 0 }];
      else if (dialect === best.dialect && extentOf(row) === extentOf(best.row)) between.records++;
    }
    if (blank) between.blankLine = true;
    else lines++;
    if (best !== undefined && fits(best) && !isOneCell(best) && between.records >= CONFIRMING_ROWS) break;
    lineBreak.lastIndex = at;
    if (!lineBreak.test(block.text)) break;
  }
  return best;
}

export function fits({ match }: Header): boolean {
  return match.missing.length === 0 && (match.found > 0 || match.places.length === 0);
}

function isBetter(header: Header, best: Header, between: Between): boolean {
  if (fits(header) !== fits(best)) return fits(header);
  const gain = header.match.found - best.match.found;
  const sameRow = header.row.start === best.row.start;
  if (fits(best) && !sameRow) return gain >= 0 && isTitleOf(best, header, between);
  return gain === 0
    ? (header.match.found === 0 || sameRow) && header.row.cells.length > best.row.cells.length
    : gain > 0;
}

/** Both rows have every required name. Without other evidence, the upper is the header and the lower a record. */
function isTitleOf(upper: Header, lower: Header, { blankLine, records }: Between): boolean {
  const hasMoreNames = lower.match.found > upper.match.found;
  const extent = extentOf(upper.row);
  const isWider = extentOf(lower.row) > extent;
  if (isOneCell(upper) && (hasMoreNames || (isWider && lower.dialect === upper.dialect))) return true;
  const cannotBeRecord = isWider || lower.row.cells.length < extent || lower.dialect !== upper.dialect;
  // `to.csv` quotes a text that spells its heading, and writes a lone null as a blank line.
  const isQuotedText = endsInQuote(lower) && !endsInQuote(upper);
  return records === 0 && (cannotBeRecord || hasMoreNames || (blankLine && !isQuotedText));
}

function endsInQuote({ row }: Header): boolean {
  return row.text.trimEnd().endsWith('"');
}

function isOneCell({ row }: Header): boolean {
  return row.cells.filter(isFilled).length === 1;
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
