import { asLatin1, type TextBlock } from "../lines/text-block.js";
import { FIRST_MARK } from "../text-cells/text-cells.js";
import { firstFlagged, flagControls, flagEqual, repeated } from "../text-cells/words.js";

export const QUOTE = 0x22;
export const LINE_FEED = 0x0a;
export const CARRIAGE_RETURN = 0x0d;
const QUOTES = repeated(QUOTE);

export interface Dialect {
  readonly separator: string;
  /** False when a quote is a character like any other. */
  readonly quotes: boolean;
  /** True when spaces at the start of a cell are not part of it. */
  readonly padded?: boolean;
}

/** Something that is wrong with a row, although its end is known. */
export type Flaw = "text after quote" | "open quote" | undefined;

/**
 * Marks the cells of one row. A quote opens a cell only as its first byte, and any bytes at all make some row, so
 * `QuoteTracker` can agree with it on where every row ends.
 */
export class RowScanner {
  /** How many cells the row has. Those past the room in `marks` are counted and not marked. */
  count = 0;
  /** Where the next row starts. */
  next = 0;
  /** `clear` resets these two, which `scan` touches only for quoted cells. */
  flaw: Flaw = undefined;
  quotedLineBreaks = 0;
  private readonly block: TextBlock;
  private readonly marks: Int32Array;
  /** As latin1. */
  private readonly separator: string;
  private readonly separatorByte: number;
  private readonly separators: number;
  private readonly quote: number;
  private readonly padded: boolean;

  constructor(block: TextBlock, { separator, quotes, padded = false }: Dialect, marks: Int32Array) {
    this.block = block;
    this.marks = marks;
    this.separator = asLatin1(separator);
    this.separatorByte = this.separator.charCodeAt(0);
    this.separators = repeated(this.separatorByte);
    this.padded = padded;
    this.quote = quotes ? QUOTE : -1;
  }

  /** Returns where the row at `start` ends, or -1 if the block is too short to tell. */
  scan(start: number): number {
    const { marks, separatorByte } = this;
    const { bytes, length, ended } = this.block;
    const gap = this.separator.length;
    let mark = FIRST_MARK;
    let at = start - gap;
    marks[mark] = at;
    do {
      at = this.afterPadding(at + gap);
      at = bytes[at] === this.quote ? this.findQuotedEnd(at) : this.findCellEnd(at);
      if (++mark < marks.length) marks[mark] = at;
    } while (bytes[at] === separatorByte);
    this.count = mark - FIRST_MARK;
    this.next = bytes[at] === CARRIAGE_RETURN && bytes[at + 1] === LINE_FEED ? at + 2 : at + 1;
    if (this.next <= length) return at;
    this.next = length;
    return ended ? at : -1;
  }

  afterPadding(cellStart: number): number {
    return this.padded ? this.block.afterSpaces(cellStart) : cellStart;
  }

  clear(): void {
    this.flaw = undefined;
    this.quotedLineBreaks = 0;
  }

  /** The next separator or line break. The line feed after the block stops the search. */
  private findCellEnd(start: number): number {
    const { view, bytes } = this.block;
    for (let at = start; ; ) {
      const word = view.getInt32(at, true);
      const flags = flagEqual(word, this.separators) | flagControls(word);
      if (flags === 0) {
        at += 4;
        continue;
      }
      at += firstFlagged(flags);
      const byte = bytes[at];
      if (byte === this.separatorByte ? this.isSeparator(at) : byte === LINE_FEED || byte === CARRIAGE_RETURN)
        return at;
      at++;
    }
  }

  private isSeparator(at: number): boolean {
    return this.separator.length === 1 || this.block.text.startsWith(this.separator, at);
  }

  private findQuotedEnd(start: number): number {
    const { view, bytes, length } = this.block;
    for (let at = start + 1; ; ) {
      const word = view.getInt32(at, true);
      const flags = flagEqual(word, QUOTES) | flagControls(word);
      if (flags === 0) {
        at += 4;
        continue;
      }
      at += firstFlagged(flags);
      if (at >= length) {
        this.flaw = "open quote";
        return length;
      }
      const byte = bytes[at++];
      if (byte === QUOTE && bytes[at] !== QUOTE) return this.afterQuote(at);
      if (byte === QUOTE) at++;
      else if (byte === CARRIAGE_RETURN || (byte === LINE_FEED && bytes[at - 2] !== CARRIAGE_RETURN)) {
        this.quotedLineBreaks++;
      }
    }
  }

  private afterQuote(at: number): number {
    const end = this.findCellEnd(at);
    if (end > at) this.flaw = "text after quote";
    return end;
  }
}
