import { type Column, columnOf } from "../../../dsl/columns.js";
import { UsageError } from "../../errors.js";
import { dialectsOf } from "../csv/dialect.js";
import { rowsFrom } from "../csv/rows.js";
import type { TextBlock } from "../lines/index.js";
import { parseDate } from "../text-cells/dates.js";
import { isEmptyText } from "../text-cells/from-text.js";
import { provenDecimalMark, standardNumber } from "../text-cells/numbers.js";
import type { Spelling } from "../text-cells/spelling.js";
import { Observed, type Scalar } from "./observed.js";
import { type Entry, literalOf, objectSchemaOf, quoted } from "./source-text.js";

const SAMPLE_ROWS = 10_000;
const TABLE_NAME = /\.[ctp]sv\b[^/]*$/i;
/** A first row with a wordier cell is a sentence that happens to hold a separator. */
const MAX_CELL_WORDS = 6;
const BOOLEAN = /^(?:true|false|yes|no)$/i;
/** Postal codes, telephone numbers and the like, which a number would change. */
const CODE = /^(?:0\d|\+\d|\d+ \d)[\d ]*$/;
const NUMBER_COLUMN: Column = columnOf({ kind: "float", format: "float64" }, "");

type Cells = readonly string[];

interface Table {
  readonly separator: string;
  readonly width: number;
  /** The rows of that width. */
  readonly rows: readonly Cells[];
  /** Their share of all rows. */
  readonly share: number;
}

/** Undefined for lines that are no table, such as a log or prose, unless the file's name says that they are one. */
export function draftCsvInput(path: string, block: TextBlock, start: number): string | undefined {
  const { separator, width, rows, share } = findTable(block, start);
  // A spreadsheet pads a title to the table's width.
  const headerAt = Math.max(
    0,
    rows.findIndex((cells) => cells.filter((cell) => cell.trim() !== "").length > width / 2),
  );
  const first = rows[headerAt];
  const named = TABLE_NAME.test(path);
  if (!named && (width < 2 || share < 0.5)) return undefined;
  if (first === undefined) throw new UsageError(`${path} has no rows from which to draft a schema.`);
  const spelling = spellingOf(rows.flat(), separator);
  const values = first.filter((cell) => scalarOf(cell, spelling) !== "string");
  // Years make good headings.
  const hasHeader = values.length < width && values.every((cell) => /^(?:19|20)\d\d$/.test(cell));
  if (!named && first.some((cell) => cell.trim().split(/\s+/).length > MAX_CELL_WORDS)) return undefined;
  const body = rows.slice(hasHeader ? headerAt + 1 : headerAt);
  const headings = first.map((cell) => (hasHeader ? cell.trim() : ""));
  const names = headings.map((name, index) => (name && headings.indexOf(name) === index ? name : `column${index + 1}`));

  const options: Entry[] = Object.entries(spelling).flatMap(([name, value]) => (value ? [[name, quoted(value)]] : []));
  if (!hasHeader) options.push(["header", "false"], ["delimiter", quoted(separator)]);
  else if (headings.some((name, index) => name !== "" && name !== names[index])) {
    options.push(["header", "true"], ["columns", `[${names.map(quoted).join(", ")}]`]);
  }
  const fields = names.flatMap((name, index): Entry[] => {
    const cells = body.map((row) => row[index]);
    return hasHeader && headings[index] === "" ? [] : [[name, columnSource(cells, spelling)]];
  });
  return `from.csv(${literalOf([...options, ["value", objectSchemaOf(fields)]])})`;
}

/** The separator that gives the most rows one width of more than a cell. */
function findTable(block: TextBlock, from: number): Table {
  const { dialects, start } = dialectsOf(block.text, from, {});
  const tables = dialects.map((dialect): Table => {
    const { separator } = dialect;
    const all = rowsFrom(block, dialect, start, SAMPLE_ROWS);
    const byWidth = new Map<number, Cells[]>();
    for (const { cells, flawed } of all)
      if (!flawed && !byWidth.get(cells.length)?.push(cells)) byWidth.set(cells.length, [cells]);
    const [width, rows] = [...byWidth].sort((a, b) => b[1].length - a[1].length || b[0] - a[0])[0] ?? [0, []];
    return { separator, width, rows, share: rows.length / Math.max(1, all.length) };
  });
  return tables.filter(({ width }) => width > 1).sort((a, b) => b.share - a.share || b.width - a.width)[0] ?? tables[0];
}

/** What some cells prove, and no others contradict. */
function spellingOf(cells: Cells, separator: string): Spelling {
  const marks = new Set(cells.filter((cell) => /\d[.,]\d/.test(cell)).map(provenDecimalMark));
  const dates = cells.filter((cell) => /^\s*\d\d?[-/.] ?\d\d?[-/.]/.test(cell));
  const orders = (["dmy", "mdy"] as const).filter((dateOrder) =>
    dates.every((cell) => parseDate(cell, { dateOrder }) instanceof Date),
  );
  const point = separator === ";" && marks.has(".") ? "." : undefined;
  const comma = marks.has(".") ? undefined : ",";
  return { decimal: marks.has(",") ? comma : point, dateOrder: orders.length === 1 ? orders[0] : undefined };
}

/** A column of mixed or ambiguous texts is a string, which loses nothing. */
function columnSource(cells: Cells, spelling: Spelling): string {
  const observed = new Observed();
  for (const cell of cells) {
    if (isEmptyText(cell, NUMBER_COLUMN)) observed.add(null);
    else observed.addScalar(scalarOf(cell, spelling));
  }
  const [scalar = "string", other] = observed.widest();
  if (scalar !== "string" && other === undefined) return observed.source();
  return cells.includes("") ? "z.string().nullable()" : "z.string()";
}

function scalarOf(cell: string, spelling: Spelling): Scalar {
  const text = cell.trim();
  if (BOOLEAN.test(text)) return "boolean";
  if (CODE.test(text)) return "string";
  if (!/^\d+$/.test(text) && parseDate(text, spelling) instanceof Date) return "date";
  const number = standardNumber(text, spelling);
  if (typeof number !== "string" || !Number.isFinite(Number(number))) return "string";
  if (!number.endsWith(".")) return "float";
  return Number.isSafeInteger(Number(number)) ? "int" : "bigint";
}
