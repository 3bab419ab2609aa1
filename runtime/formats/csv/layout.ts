/** Works out how one file is laid out, from its head and the schema. Every split of the file gets the same answer. */
import { type Column, columnOf } from "../../../dsl/columns.js";
import type { CsvInputOptions } from "../../../dsl/formats/csv.js";
import { UsageError } from "../../base/index.js";
import { mayBePosition, type RowSchemas } from "../shared/columns.js";
import type { LineSplit } from "../shared/lines/options.js";
import type { TextBlock } from "../shared/lines/text-block.js";
import { settleSpellings } from "../shared/text-cells/settle.js";
import type { RowLayout } from "../shared/text-cells/text-cells.js";
import { optionAdvice } from "./bad-rows.js";
import { CONTROL_A, type Dialect, dialectsOf, hasHeader } from "./dialect.js";
import { unescapeFormula } from "./formulas.js";
import { areWider, padsCells, quotesNulls } from "./habits.js";
import { findHeader, fits, missingHeaderError } from "./header.js";
import { matchColumns, type Wanted } from "./match-columns.js";
import { eachRow, extentOf, type Row, rowsFrom, unquote } from "./rows.js";

export const DEFAULT_MAX_ROW_BYTES = 8 * 1024 * 1024;
export const NOT_DECIMAL_COMMA = /(?<!\d),|,(?!\d)/;
const SAMPLE_ROWS = 32;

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

export interface CsvLayout extends Shape, RowLayout {
  /** The first rows all have more than `width` cells, so a cell past it is no stray separator even if it is empty. */
  readonly widerRows: boolean;
}

/** `block` is a new one, opened at the file's start. Nothing is dropped from it. */
export async function readLayout(
  block: TextBlock,
  { path, marksNulls }: LineSplit,
  options: CsvInputOptions,
  schemas: RowSchemas,
) {
  const maxBytes = options.maxLineBytes ?? DEFAULT_MAX_ROW_BYTES;
  for (;;) {
    const head = new Head(block, await block.load(0), path, options, schemas);
    const isAll = block.ended || block.length > maxBytes;
    const shape = hasHeader(options) ? head.withHeader(isAll) : head.withoutHeader(isAll);
    if (shape !== undefined) return { ...head.complete(shape), marksNulls };
  }
}

/** Each method that finds a shape returns undefined if it needs more of the file, unless `isAll`. */
class Head {
  private readonly start: number;
  private readonly dialects: readonly Dialect[];

  constructor(
    private readonly block: TextBlock,
    start: number,
    private readonly path: string,
    private readonly options: CsvInputOptions,
    private readonly schemas: RowSchemas,
  ) {
    ({ start: this.start, dialects: this.dialects } = dialectsOf(block.text, start, options));
  }

  withHeader(isAll: boolean): Shape | undefined {
    const { block, path, options, schemas } = this;
    if (Array.isArray(options.columns)) return this.belowListed(options.columns, isAll);
    const required = this.wanted(keyMayBeOffset(schemas) ? [] : schemas.key.columns);
    const header = findHeader(block, this.start, this.dialects, required);
    if (header === undefined || !fits(header)) {
      if (options.header && schemas.value.shape !== "object") return this.belowFirstRow(isAll);
      if (!isAll) return undefined;
      if (block.ended && /^[\s,;|]*$/.test(block.text.slice(this.start))) return this.withoutHeader(true);
      throw missingHeaderError(path, required, header, schemas.value);
    }
    const { dialect, row } = header;
    const named = this.named(row.cells);
    return { ...named, dialect, width: row.cells.length, fewest: extentOf(row), dataStart: row.next, header: row };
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
    const { header, columns, places, width, dataStart } = shape;
    const rows = rowsFrom(block, shape.dialect, dataStart, SAMPLE_ROWS);
    const padded = options.delimiter === undefined && padsCells(header ? [header, ...rows] : rows, separator);
    const dialect = { ...shape.dialect, padded };
    const fewest = options.shortRows ? 1 : shape.fewest;
    function* records(): Generator<readonly string[]> {
      for (const row of eachRow(block, dialect, dataStart)) if (hasWidth(row, width, fewest)) yield row.cells;
    }
    const likelyDecimal = separator === ";" && options.delimiter === undefined ? "," : ".";
    const keepsApostrophes = options.escapeFormulas === false;
    return {
      ...shape,
      dialect,
      fewest,
      padded,
      widerRows: areWider(rows, width),
      quotesNulls: dialect.quotes && quotesNulls(header, rows, separator),
      quotes: dialect.quotes,
      escapes: dialect.escape !== undefined,
      separatorBytes: Buffer.byteLength(separator),
      spellings: settleSpellings(columns, options, { rows: records(), places, likelyDecimal }),
      unquote: (cell) => (keepsApostrophes ? unquote(cell, dialect) : unescapeFormula(unquote(cell, dialect))),
      firstCellAdvice: (cell) => optionAdvice(cell, dialect),
    };
  }

  /** The header is the first row, unless one below it has the listed names: then the first is a title. */
  private belowListed(names: readonly string[], isAll: boolean): Shape | undefined {
    const shape = this.belowFirstRow(isAll);
    if (shape === undefined) return undefined;
    const wanted = names.map((heading) => ({ heading, column: columnOf({ kind: "string" }, heading) }));
    const header = findHeader(this.block, this.start, [shape.dialect], wanted);
    const hasNames = header !== undefined && header.match.found >= Math.max(2, names.length - 1);
    return hasNames ? { ...shape, header: header.row, dataStart: header.row.next } : shape;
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
    // Blank headings are taken in order, and spreadsheets leave more of them at the end.
    if (match.repeated) {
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
    // No text holds Hive's separator.
    if (rival.separator === CONTROL_A) return rival;
    if (dialect.separator === "," && !samples[0].some((row) => NOT_DECIMAL_COMMA.test(row.text))) return rival;
    const [one, other] = [dialect, rival].map(({ separator }) => JSON.stringify(separator));
    throw new UsageError(`The cells of ${this.path} may be separated by ${one} or by ${other}. Declare its delimiter.`);
  }
}

function keyMayBeOffset({ key }: RowSchemas): boolean {
  return mayBePosition(key) && key.columns[0].type !== "float";
}

function quotesIn(rows: readonly Row[]): number {
  const text = rows.flatMap((row) => row.cells).join("");
  return text.split('"').length - 1;
}

function hasWidth({ cells, flawed }: Row, width: number, fewest = width): boolean {
  return !flawed && cells.length >= fewest && cells.slice(width).every((cell) => cell === "");
}
