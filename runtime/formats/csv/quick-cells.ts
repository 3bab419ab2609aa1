import { type Column, isNumeric } from "../../../dsl/columns.js";
import type { CellReader } from "../../codec/index.js";
import type { TextBlock } from "../shared/lines/text-block.js";
import type { NumberScanner } from "../shared/text-cells/number-scanner.js";
import type { TextCells } from "../shared/text-cells/text-cells.js";
import { endOfPlainText, firstFlagged, flagControls, flagEqual, repeated } from "../shared/text-cells/words.js";
import type { CsvLayout } from "./layout.js";
import { CARRIAGE_RETURN, LINE_FEED } from "./row-scanner.js";

const APOSTROPHE = 0x27;
const BACKSLASH = 0x5c;
const MINUS = 0x2d;
const ZERO = 0x30;
const CR_LF = 0x0d0a;
const QUICK_KINDS = ["string", "int", "float"];

/** Whether rows are likely to be read to their end by `QuickCells`, and safe to be. */
export function suitsQuickCells({ columns, places, width, dialect }: CsvLayout, numbers: NumberScanner): boolean {
  return (
    width === columns.length &&
    !dialect.padded &&
    columns.every((column, index) => places[index] === index && (column.isUnused || isQuick(column))) &&
    /^[^-\d\x80-\uffff]$/.test(dialect.separator) &&
    dialect.separator !== numbers.decimalMark
  );
}

function isQuick(column: Column): boolean {
  return QUICK_KINDS.includes(column.node.kind) && !column.catches && !(column.type === "string" && isNumeric(column));
}

/**
 * The fast path for a row with no quotes: one pass finds each cell's end while it parses the value. At anything
 * unusual, the row is scanned for its separators, and `TextCells` reads the rest.
 */
export class QuickCells implements CellReader {
  /** Where the next cell starts, or -1 once the row is marked. */
  at = -1;
  /** The next column, while the row is not marked. */
  column = 0;
  /** The byte that must follow each column's cell. */
  private readonly enders: Uint8Array;
  private readonly numbers: NumberScanner;
  private readonly separators: number;
  private readonly isString: readonly boolean[];

  /** `markRow` throws if the row is a bad record. */
  constructor(
    private readonly block: TextBlock,
    layout: CsvLayout,
    private readonly marked: TextCells,
    private readonly markRow: () => void,
  ) {
    const separator = layout.dialect.separator.charCodeAt(0);
    this.enders = new Uint8Array(layout.width).fill(separator).fill(LINE_FEED, -1);
    this.numbers = marked.numbers;
    this.separators = repeated(separator);
    this.isString = layout.columns.map(({ type }) => type === "string");
  }

  empty(): boolean {
    const { at, column } = this;
    if (at >= 0) {
      const first = this.block.bytes[at];
      if (this.endsCell(at)) return true;
      const isText = first > CARRIAGE_RETURN && first !== (this.separators & 0xff) && first !== BACKSLASH;
      const afterSign = this.block.bytes[at + +(first === MINUS)];
      if (this.isString[column] ? isText : (afterSign - ZERO) >>> 0 < 10) return false;
    }
    return this.careful().empty();
  }

  wasNull(): boolean {
    return this.at >= 0 || this.marked.wasNull();
  }

  string(): string {
    const start = this.at;
    if (start < 0) return this.marked.string();
    const { view, bytes, ascii } = this.block;
    const end = endOfPlainText(view, start, this.separators);
    return bytes[start] !== APOSTROPHE && this.endsCell(end) ? ascii.slice(start, end) : this.foreignString(start, end);
  }

  int(): number {
    if (this.at >= 0) {
      const value = this.numbers.integer(this.block.view, this.at);
      if (this.numbers.end >= 0 && this.endsCell(this.numbers.end)) return value;
    }
    return this.careful().int();
  }

  float(): number {
    if (this.at >= 0) {
      const value = this.numbers.decimal(this.block.bytes, this.at);
      if (this.numbers.end >= 0 && this.endsCell(this.numbers.end)) return value;
    }
    return this.careful().float();
  }

  bigint(): bigint {
    return this.careful().bigint();
  }

  boolean(): boolean {
    return this.careful().boolean();
  }

  date(): Date {
    return this.careful().date();
  }

  bytes(): Uint8Array {
    return this.careful().bytes();
  }

  plain(): unknown {
    return this.careful().plain();
  }

  skip(): void {
    if (this.at < 0 || !this.endsCell(this.endOfText(this.at))) this.careful().skip();
  }

  /** Moves to the next cell if this one ends at `end`. */
  private endsCell(end: number): boolean {
    if (this.block.bytes[end] !== this.enders[this.column]) return this.endsWithCrLf(end);
    this.at = end + 1;
    this.column++;
    return true;
  }

  private endsWithCrLf(end: number): boolean {
    if (this.block.view.getUint16(end) !== CR_LF || this.enders[this.column] !== LINE_FEED) return false;
    this.at = end + 2;
    this.column++;
    return true;
  }

  /** For a cell that is ordinary up to `from`. */
  private foreignString(start: number, from: number): string {
    const end = this.endOfText(from);
    if (this.block.bytes[start] === APOSTROPHE || !this.endsCell(end)) return this.careful().string();
    return this.block.decodeNonAscii(start, end);
  }

  /** The next separator or control character. */
  private endOfText(from: number): number {
    const { view } = this.block;
    let end = from;
    let flags = 0;
    for (; flags === 0; end += 4) {
      const word = view.getInt32(end, true);
      flags = flagEqual(word, this.separators) | flagControls(word);
    }
    return end + firstFlagged(flags) - 4;
  }

  private careful(): TextCells {
    if (this.at >= 0) {
      this.marked.column = this.column;
      this.markRow();
    }
    return this.marked;
  }
}
