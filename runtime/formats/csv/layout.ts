/** Works out how one file is laid out, from its head and the schema. Every split of the file gets the same answer. */
import type { Column } from "../../../dsl/columns.js";
import type { CsvInputOptions } from "../../../dsl/formats/csv.js";
import { UsageError } from "../../errors.js";
import type { RowSchema } from "../format.js";
import { adviceOnOtherFormat } from "../lines/other-formats.js";
import type { TextBlock } from "../lines/text-block.js";
import { mayBePosition } from "../plain/columns.js";
import type { RowLayout } from "../text-cells/text-cells.js";
import { unescapeFormula } from "./formulas.js";
import { decimalMarks, padsCells, quotesNulls } from "./habits.js";
import { findHeader, fits, missingHeaderError } from "./header.js";
import { matchColumns, type Wanted } from "./match-columns.js";
import type { Dialect } from "./row-scanner.js";
import { type Row, rowsFrom, unquote } from "./rows.js";

export const DEFAULT_MAX_ROW_BYTES = 8 * 1024 * 1024;
export const SEPARATORS = [",", ";", "\t", "|"];
export const SEPARATOR_LINE = /("?)sep=([^\r\n"])\1[ \t,;]*(?:\r\n?|\n)/iy;
const NOT_DECIMAL_COMMA = /(?<!\d),|,(?!\d)/;
const SAMPLE_ROWS = 32;

export interface Schemas {
  readonly key: RowSchema;
  readonly value: RowSchema;
}

interface Shape {
  readonly dialect: Dialect;
  /** The key's columns, unless the key is the offset, and then the value's. */
  readonly columns: readonly Column[];
  readonly places: readonly number[];
  /** A row must have `fewest` cells, and those past `width` must be empty. */
  readonly width: number;
  readonly fewest: number;
  /** Where the first record starts in the head block. */
  readonly dataStart: number;
  readonly header?: Row;
}

export interface CsvLayout extends Shape, RowLayout {}

/** `block` is a new one, opened at the file's start. Nothing is dropped from it. */
export async function readLayout(block: TextBlock, path: string, options: CsvInputOptions, schemas: Schemas) {
  const maxBytes = options.maxLineBytes ?? DEFAULT_MAX_ROW_BYTES;
  for (;;) {
    const head = new Head(block, await block.load(0), path, options, schemas);
    const isAll = block.ended || block.length > maxBytes;
    const shape = hasHeader(options) ? head.withHeader(isAll) : head.withoutHeader(isAll);
    if (shape !== undefined) return head.complete(shape);
  }
}

/** Each way to a shape gives undefined when it needs more of the file, unless `isAll`. */
class Head {
  private readonly block: TextBlock;
  private readonly start: number;
  private readonly path: string;
  private readonly options: CsvInputOptions;
  private readonly schemas: Schemas;
  private readonly dialects: readonly Dialect[];

  constructor(block: TextBlock, start: number, path: string, options: CsvInputOptions, schemas: Schemas) {
    SEPARATOR_LINE.lastIndex = start;
    const line = SEPARATOR_LINE.exec(block.text);
    // Quoted, and with no header to follow, it is a row.
    const named = line?.[1] && !hasHeader(options) ? null : line;
    const known = options.delimiter ?? named?.[2];
    this.block = block;
    this.start = start + (named?.[0].length ?? 0);
    this.path = path;
    this.options = options;
    this.schemas = schemas;
    this.dialects = (known ? [known] : SEPARATORS).map((separator) => ({ separator, quotes: options.quote !== false }));
  }

  withHeader(isAll: boolean): Shape | undefined {
    const { block, path, options, schemas } = this;
    if (Array.isArray(options.columns)) return this.belowFirstRow(isAll);
    const required = this.wanted(keyMayBeOffset(schemas) ? [] : schemas.key.columns);
    const header = findHeader(block, this.start, this.dialects, required);
    if (header === undefined || !fits(header)) {
      if (options.header && schemas.value.shape !== "object") return this.belowFirstRow(isAll);
      if (!isAll) return undefined;
      if (block.ended && /^[\s,;|]*$/.test(block.text.slice(this.start))) return this.withoutHeader(true);
      const advice = adviceOnOtherFormat(block.text);
      if (advice !== undefined) throw new UsageError(`${path} is not CSV. ${advice}.`);
      throw missingHeaderError(path, required, header, schemas.value);
    }
    const { dialect, row } = header;
    const named = this.named(row.cells);
    const fewest = row.cells.findLastIndex((cell) => cell.trim() !== "") + 1;
    return { ...named, dialect, width: row.cells.length, fewest, dataStart: row.next, header: row };
  }

  withoutHeader(isAll: boolean): Shape | undefined {
    const { key, value } = this.schemas;
    const names = this.options.columns;
    const columns = [...(keyMayBeOffset(this.schemas) ? [] : key.columns), ...value.columns];
    const named = Array.isArray(names) ? this.named(names) : { columns, places: columns.map((_, index) => index) };
    const width = Math.max(1, Array.isArray(names) ? names.length : columns.length);
    const dialect = this.dialects.length === 1 ? this.dialects[0] : this.dialectGiving(width, isAll);
    return dialect && { ...named, dialect, width, fewest: width, dataStart: this.start };
  }

  complete(shape: Shape): CsvLayout {
    const { options, block } = this;
    const { separator } = shape.dialect;
    const sample = (dialect: Dialect) => rowsFrom(block, dialect, shape.dataStart, SAMPLE_ROWS);
    const withHeader = (rows: Row[]) => (shape.header ? [shape.header, ...rows] : rows);
    let rows = sample(shape.dialect);
    const padded = options.delimiter === undefined && padsCells(withHeader(rows), separator);
    const dialect = { ...shape.dialect, padded };
    if (padded) rows = sample(dialect);
    const marks = decimalMarks(options.decimal === undefined ? rows : [], shape.columns, shape.places);
    const guessedSemicolon = dialect.separator === ";" && options.delimiter === undefined;
    const pointMayGroup = marks.has(",") || (guessedSemicolon && !marks.has("."));
    const unquoted = dialect.quotes ? unquote : (cell: string) => cell;
    return {
      ...shape,
      dialect,
      padded,
      quotesNulls: dialect.quotes && quotesNulls(withHeader(rows), separator),
      quotes: dialect.quotes,
      separatorBytes: Buffer.byteLength(dialect.separator),
      spelling: { decimal: options.decimal, dateOrder: options.dateOrder, pointMayGroup },
      likelyDecimal: marks.has(",") && dialect.separator !== "," ? "," : ".",
      unquote: options.escapeFormulas === false ? unquoted : (cell) => unescapeFormula(unquoted(cell)),
    };
  }

  /** For a header whose names are of no use. */
  private belowFirstRow(isAll: boolean): Shape | undefined {
    const shape = this.withoutHeader(isAll);
    const [header] = shape ? rowsFrom(this.block, shape.dialect, this.start, 1) : [];
    return shape && (header || isAll) ? { ...shape, header, dataStart: header?.next ?? this.start } : undefined;
  }

  private wanted(keyColumns: readonly Column[]): Wanted[] {
    const headings = new Map(Array.isArray(this.options.columns) ? [] : Object.entries(this.options.columns ?? {}));
    const columns = [...keyColumns, ...this.schemas.value.columns];
    return columns.map((column) => ({ column, heading: headings.get(column.name) ?? column.name }));
  }

  /** Places each column by its name. An integer key is a column only if it was declared, and has a name of its own. */
  private named(names: readonly string[]): Pick<Shape, "columns" | "places"> {
    const { path, schemas, options } = this;
    let wanted = this.wanted(schemas.key.columns);
    let match = matchColumns(wanted, names);
    if (keyMayBeOffset(schemas) && (!("keyDeclared" in options) || match.places[0] < 0 || match.missing.length > 0)) {
      wanted = this.wanted([]);
      match = matchColumns(wanted, names);
    }
    if (match.missing.length > 0) throw new UsageError(`The columns option of from.csv lacks "${match.missing[0]}".`);
    if (match.repeated !== undefined) {
      throw new UsageError(
        `${path} has more than one column called "${match.repeated}". ` +
          "Rename one, or name every column in order with columns: [...] and header: true.",
      );
    }
    return { columns: wanted.map(({ column }) => column), places: match.places };
  }

  /** The separator that gives the most rows `width` cells. */
  private dialectGiving(width: number, isAll: boolean): Dialect | undefined {
    const samples = this.dialects.map((dialect) => rowsFrom(this.block, dialect, this.start, SAMPLE_ROWS));
    if (samples[0].length < SAMPLE_ROWS && !isAll) return undefined;
    const scores = samples.map((rows) => rows.filter((row) => hasWidth(row, width)).length);
    const best = Math.max(...scores);
    if (width === 1 || best === 0) return this.dialects[0];
    // The wrong separator leaves quotes in the middle of cells.
    const quotes = samples.map((rows, index) => (scores[index] === best ? quotesIn(rows) : Number.POSITIVE_INFINITY));
    const [dialect, rival] = this.dialects.filter((_, index) => quotes[index] === Math.min(...quotes));
    if (rival === undefined) return dialect;
    if (dialect.separator === "," && !samples[0].some((row) => NOT_DECIMAL_COMMA.test(row.text))) return rival;
    const [one, other] = [dialect, rival].map(({ separator }) => JSON.stringify(separator));
    throw new UsageError(`The cells of ${this.path} may be separated by ${one} or by ${other}. Declare its delimiter.`);
  }
}

function hasHeader({ header, columns }: CsvInputOptions): boolean {
  return header ?? !Array.isArray(columns);
}

function keyMayBeOffset({ key }: Schemas): boolean {
  return mayBePosition(key) && key.columns[0].type !== "float";
}

function quotesIn(rows: readonly Row[]): number {
  return (
    rows
      .flatMap((row) => row.cells)
      .join("")
      .split('"').length - 1
  );
}

function hasWidth({ cells, flawed }: Row, width: number): boolean {
  return !flawed && cells.length >= width && cells.slice(width).every((cell) => cell === "");
}
