import { type Column, isVerbatim } from "../../../../dsl/columns.js";
import { BadRecordError } from "../../../base/index.js";
import { type CellReader, EXPECTED, parseUtcDate } from "../../../codec/index.js";
import type { TextBlock } from "../lines/text-block.js";
import * as parse from "./from-text.js";
import { NumberScanner } from "./number-scanner.js";
import type { Spelling } from "./spelling.js";

const ZERO = 0x30;
const QUOTE = 0x22;
const APOSTROPHE = 0x27;
const BACKSLASH = 0x5c;

/** The index in `marks` of the mark before a row's first cell. The two marks before it stand for an absent cell. */
export const FIRST_MARK = 2;

export interface RowLayout {
  readonly columns: readonly Column[];
  /** For each column, the place of its cell in the row, from 0; or -1 if the file has no such cell. */
  readonly places: readonly number[];
  readonly separatorBytes: number;
  /** One for each column. */
  readonly spellings: readonly Spelling[];
  /** True if an unquoted `\N` is null, where the schema allows, even for a string. */
  readonly marksNulls?: boolean;
  /** What to say of a row that lacks a required cell. */
  readonly absentAdvice?: string;
  /** True if a cell that starts with a quote is quoted, and well formed. */
  readonly quotes?: boolean;
  /** True if `""` is null, where the schema allows, and not an empty string. */
  readonly quotesNulls?: boolean;
  /** True if spaces at the start of a cell are not part of it. */
  readonly padded?: boolean;
  /** True if any cell may hold escapes. */
  readonly escapes?: boolean;
  /** The text for which a cell stands, if it may hold escapes or starts with a quote, a space or an apostrophe. */
  readonly unquote?: (cell: string) => string;
  /** What to add to the error for a row's first cell, which may show that the line is no row. */
  readonly firstCellAdvice?: (cell: string) => string;
}

/** Reads the cells of one row of a block, once a scanner has marked where they are. */
export class TextCells implements CellReader {
  /** Where each separator starts, as if one preceded the row and one ended it. An absent cell repeats the last mark. */
  readonly marks: Int32Array;
  /** The next column to be read. */
  column = 0;
  readonly numbers: NumberScanner;
  private readonly markOf: Int32Array;
  private readonly gap: number;
  private readonly quote: number;
  /** A cell that starts with a higher byte is its own text. */
  private readonly lastSpecial: number;
  private readonly padded: boolean;
  /** Whether some strings are enums or wide decimals. */
  private readonly parsesStrings: boolean;

  /** `width` is the most cells that a scanner will mark. */
  constructor(
    private readonly block: TextBlock,
    private readonly layout: RowLayout,
    width: number,
  ) {
    this.numbers = new NumberScanner(layout.spellings.filter((_, index) => layout.columns[index].type === "float"));
    this.marks = new Int32Array(FIRST_MARK + width + 1);
    this.markOf = Int32Array.from(layout.places, (place) => (place < 0 ? 0 : FIRST_MARK + place));
    this.gap = layout.separatorBytes;
    this.padded = layout.padded === true;
    this.parsesStrings = layout.columns.some(
      ({ node }) => node.kind === "enum" || (node.kind === "string" && node.places !== undefined),
    );
    this.quote = layout.quotes ? QUOTE : -1;
    this.lastSpecial = layout.unquote === undefined ? -1 : layout.escapes ? 0xff : APOSTROPHE;
  }

  empty(): boolean {
    const mark = this.markOf[this.column];
    const start = this.startOf(mark);
    if (
      start < this.marks[mark + 1] &&
      (isDigit(this.block.bytes[start]) || !this.spellsNothing(start, this.marks[mark + 1]))
    )
      return false;
    this.column++;
    return true;
  }

  /** A column that the file lacks is missing, so that it takes its default. */
  wasNull(): boolean {
    return this.markOf[this.column - 1] >= FIRST_MARK;
  }

  string(): string {
    const text = this.nextText();
    if (!this.parsesStrings) return text;
    return parse.stringFromText(text, this.layout.columns[this.column - 1], this.layout.spellings[this.column - 1]);
  }

  int(): number {
    const value = this.numbers.integer(this.block.view, this.numberStart());
    return this.numberFilledCell() ? value : this.parseLast(parse.intFromText);
  }

  float(): number {
    const value = this.numbers.decimal(this.block.bytes, this.numberStart());
    return this.numberFilledCell() ? value : this.parseLast(parse.floatFromText);
  }

  bigint(): bigint {
    const value = this.numbers.integer(this.block.view, this.numberStart());
    return this.numberFilledCell() ? BigInt(value) : this.parseLast(parse.bigintFromText);
  }

  boolean(): boolean {
    const text = this.nextText();
    return text === "true" || (text !== "false" && this.parseLast(parse.booleanFromText));
  }

  date(): Date {
    return parseUtcDate(this.nextText()) ?? this.parseLast(parse.dateFromText);
  }

  bytes(): Uint8Array {
    this.column++;
    return this.parseLast(parse.bytesFromText);
  }

  plain(): unknown {
    this.column++;
    return this.parseLast(parse.plainFromText);
  }

  skip(): void {
    this.column++;
  }

  private nextText(): string {
    const mark = this.markOf[this.column++];
    const start = this.startOf(mark);
    const end = this.marks[mark + 1];
    const first = this.block.bytes[start];
    if (start <= end && first > this.lastSpecial) return this.block.decode(start, end);
    if (start === end) return "";
    if (first === this.quote && start < end && this.block.bytes[start + 1] !== APOSTROPHE && !this.layout.escapes) {
      const inner = this.block.decode(start + 1, end - 1);
      if (!inner.includes('"')) return inner;
    }
    return this.textOf(this.column - 1);
  }

  private startOf(mark: number): number {
    const start = this.marks[mark] + this.gap;
    return this.padded ? this.block.afterSpaces(start) : start;
  }

  /** Where the next cell's text starts, past any quote. An absent cell must not lead a scan out of the block. */
  private numberStart(): number {
    const start = Math.min(this.startOf(this.markOf[this.column]), this.block.length);
    return this.block.bytes[start] === this.quote ? start + 1 : start;
  }

  /** Passes the cell that `numbers` has just scanned. */
  private numberFilledCell(): boolean {
    const end = this.marks[this.markOf[this.column++] + 1];
    const scanned = this.numbers.end;
    return scanned === end || (scanned === end - 1 && end > 0 && this.isQuoted(this.column - 1));
  }

  private isQuoted(index: number): boolean {
    return this.block.bytes[this.startOf(this.markOf[index])] === this.quote;
  }

  /** For the next cell, which has some bytes. */
  private spellsNothing(start: number, end: number): boolean {
    const { block } = this;
    if (block.bytes[start] === BACKSLASH && this.layout.marksNulls && block.text.slice(start, end) === parse.NULL_MARK)
      return true;
    const column = this.layout.columns[this.column];
    if (isVerbatim(column) && !this.layout.quotesNulls) return false;
    return parse.isEmptyText(this.textOf(this.column), column);
  }

  private parseLast<Value>(fromText: (text: string, column: Column, spelling: Spelling) => Value): Value {
    const index = this.column - 1;
    const { columns, spellings, firstCellAdvice } = this.layout;
    const text = this.textOf(index);
    try {
      return fromText(text, columns[index], spellings[index]);
    } catch (error) {
      if (error instanceof BadRecordError && this.markOf[index] === FIRST_MARK)
        error.message += firstCellAdvice?.(text) ?? "";
      throw error;
    }
  }

  private textOf(index: number): string {
    const mark = this.markOf[index];
    const start = this.startOf(mark);
    const end = this.marks[mark + 1];
    if (start > end) {
      const { name, type } = this.layout.columns[index];
      const advice = this.layout.absentAdvice ?? "Its row ends before it";
      throw new BadRecordError(`field "${name}": expected ${EXPECTED[type]}, found nothing. ${advice}`);
    }
    const text = this.block.decode(start, end);
    return this.layout.unquote === undefined ? text : this.layout.unquote(text);
  }
}

function isDigit(byte: number): boolean {
  return (byte - ZERO) >>> 0 < 10;
}
