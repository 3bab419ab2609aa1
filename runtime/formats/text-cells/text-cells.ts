import type { Column } from "../../../dsl/columns.js";
import type { CellReader } from "../../codec/cells.js";
import type { TextBlock } from "../lines/text-block.js";
import { mismatch } from "../plain/mismatch.js";
import * as parse from "./from-text.js";
import type { Spelling } from "./spelling.js";

const ZERO = 0x30;
const MINUS = 0x2d;
/** So many digits make an exact double, and dividing it by an exact power of ten rounds correctly. */
const EXACT_DIGITS = 15;
const POWERS_OF_TEN = Float64Array.from({ length: EXACT_DIGITS + 1 }, (_, power) => Number(`1e${power}`));

/** The index in `marks` of the mark before a row's first cell. The two marks before it stand for an absent cell. */
export const FIRST_MARK = 2;

export interface RowLayout {
  readonly columns: readonly Column[];
  /** For each column, the place of its cell in the row, from 0; or -1 if the file has no such cell. */
  readonly places: readonly number[];
  readonly separatorBytes: number;
  readonly spelling: Spelling;
  /** The decimal mark that most numbers will have. A wrong guess costs only time. */
  readonly likelyDecimal?: "." | ",";
  /** For a format with quoting: the text for which a cell stands. It must begin with an ASCII character up to `'`. */
  readonly unquote?: (cell: string) => string;
}

/** Reads the cells of one row of a block, once a scanner has marked where they are. */
export class TextCells implements CellReader {
  /** Where each separator starts, as if one preceded the row and one ended it. An absent cell repeats the last mark. */
  readonly marks: Int32Array;
  /** The next column to be read. */
  column = 0;
  private readonly block: TextBlock;
  private readonly layout: RowLayout;
  private readonly markOf: Int32Array;
  private readonly gap: number;
  private readonly decimal: number;
  /** A fraction of this many digits might be a group of thousands. */
  private readonly doubtfulDigits: number;
  /** A cell whose first byte is above this needs no unquoting. */
  private readonly lastQuoteByte: number;

  /** `width` is the most cells that a scanner will mark. */
  constructor(block: TextBlock, layout: RowLayout, width: number) {
    const { decimal, pointMayGroup } = layout.spelling;
    const mark = decimal ?? layout.likelyDecimal ?? ".";
    this.marks = new Int32Array(FIRST_MARK + width + 1);
    this.block = block;
    this.layout = layout;
    this.markOf = Int32Array.from(layout.places, (place) => (place < 0 ? 0 : FIRST_MARK + place));
    this.gap = layout.separatorBytes;
    this.decimal = mark.charCodeAt(0);
    this.doubtfulDigits = decimal === undefined && (mark === "," || pointMayGroup) ? 3 : -1;
    this.lastQuoteByte = layout.unquote ? "'".charCodeAt(0) : -1;
  }

  empty(): boolean {
    const mark = this.markOf[this.column];
    const start = this.marks[mark] + this.gap;
    if (start < this.marks[mark + 1] && (isDigit(this.block.bytes[start]) || !this.spellsNothing())) return false;
    this.column++;
    return true;
  }

  wasNull(): boolean {
    return true;
  }

  string(): string {
    const mark = this.markOf[this.column++];
    const start = this.marks[mark] + this.gap;
    const end = this.marks[mark + 1];
    if (start > end || this.block.bytes[start] <= this.lastQuoteByte) return this.textOf(this.column - 1);
    return this.block.decode(start, end);
  }

  int(): number {
    const value = this.plainInteger();
    return Number.isNaN(value) ? this.parseLast(parse.intFromText) : value;
  }

  float(): number {
    const mark = this.markOf[this.column++];
    const start = this.marks[mark] + this.gap;
    const end = this.marks[mark + 1];
    const bytes = this.block.bytes;
    const signBytes = +(bytes[start] === MINUS);
    let at = start + signBytes;
    let digits = 0;
    let point = -1;
    if (at >= end || end - at > EXACT_DIGITS) return this.longFloat(start, end);
    for (; at < end; at++) {
      const byte = bytes[at];
      if (isDigit(byte)) digits = digits * 10 + (byte - ZERO);
      else if (byte === this.decimal && point < 0) point = at;
      else return this.longFloat(start, end);
    }
    const decimals = point < 0 ? 0 : end - point - 1;
    if (decimals === this.doubtfulDigits || point === end - 1) return this.parseLast(parse.floatFromText);
    return (digits / POWERS_OF_TEN[decimals]) * (1 - 2 * signBytes);
  }

  bigint(): bigint {
    const value = this.plainInteger();
    return Number.isNaN(value) ? this.parseLast(parse.bigintFromText) : BigInt(value);
  }

  boolean(): boolean {
    this.column++;
    return this.parseLast(parse.booleanFromText);
  }

  date(): Date {
    this.column++;
    return this.parseLast(parse.dateFromText);
  }

  bytes(): Uint8Array {
    this.column++;
    return this.parseLast(parse.bytesFromText);
  }

  plain(): unknown {
    this.column++;
    return this.parseLast(parse.plainFromText);
  }

  /** Passes the next cell. NaN unless it is a few digits, with or without a minus. */
  private plainInteger(): number {
    const mark = this.markOf[this.column++];
    const start = this.marks[mark] + this.gap;
    const end = this.marks[mark + 1];
    const bytes = this.block.bytes;
    const negative = bytes[start] === MINUS;
    let at = negative ? start + 1 : start;
    if (at >= end || end - at > EXACT_DIGITS) return Number.NaN;
    let value = 0;
    for (; at < end; at++) {
      const byte = bytes[at];
      if (!isDigit(byte)) return Number.NaN;
      value = value * 10 + (byte - ZERO);
    }
    return negative ? 0 - value : value;
  }

  /** Programs write 17 digits and exponents, so these skip the search for other spellings. */
  private longFloat(start: number, end: number): number {
    const text = this.block.text.slice(start, end);
    if (this.layout.spelling.decimal !== "," && /^-?\d+(?:\.\d{4,}|(?:\.\d+)?[eE][+-]?\d\d?)$/.test(text)) {
      const value = Number(text);
      if (Number.isFinite(value)) return value;
    }
    return this.parseLast(parse.floatFromText);
  }

  /** For the next cell, which has some bytes. A quoted empty string is a string. */
  private spellsNothing(): boolean {
    const column = this.layout.columns[this.column];
    if (column.type === "string" || column.type === "bytes") return false;
    return parse.isEmptyText(this.textOf(this.column), column);
  }

  private parseLast<Value>(fromText: (text: string, column: Column, spelling: Spelling) => Value): Value {
    const index = this.column - 1;
    return fromText(this.textOf(index), this.layout.columns[index], this.layout.spelling);
  }

  private textOf(index: number): string {
    const mark = this.markOf[index];
    const start = this.marks[mark] + this.gap;
    const end = this.marks[mark + 1];
    if (start > end) {
      const { name, type } = this.layout.columns[index];
      throw mismatch(name, type, undefined);
    }
    const text = this.block.decode(start, end);
    return this.layout.unquote === undefined ? text : this.layout.unquote(text);
  }
}

function isDigit(byte: number): boolean {
  return (byte - ZERO) >>> 0 < 10;
}
