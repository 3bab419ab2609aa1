import { asLatin1, type TextBlock } from "../shared/lines/text-block.js";
import { FIRST_MARK } from "../shared/text-cells/text-cells.js";
import { firstFlagged, flagControls, flagEqual, repeated } from "../shared/text-cells/words.js";
import type { Dialect } from "./dialect.js";

export const QUOTE = 0x22;
export const SPACE = 0x20;
export const LINE_FEED = 0x0a;
export const CARRIAGE_RETURN = 0x0d;
/** Python's csv module ends rows with CR CR LF on Windows, unless it is told not to. */
export const LONGEST_TERMINATOR = 3;
const QUOTES = repeated(QUOTE);

/** Something that is wrong with a row, although its end is known. */
export type Flaw = "text after quote" | "open quote" | undefined;

/** The byte of a mark that a dialect may lack, or -1, which equals no byte. */
export function byteOf(mark: string | undefined): number {
  return mark?.length === 1 ? mark.charCodeAt(0) : -1;
}

/**
 * Marks the cells of one row. A quote opens a cell only if nothing but spaces come before it, and any bytes at all make
 * some row, so `QuoteTracker` can agree with it on where every row ends.
 */
export class RowScanner {
  /** How many cells the row has: 0 for a comment. Those past the room in `marks` are counted and not marked. */
  count = 0;
  /** Where the next row starts. */
  next = 0;
  /** `clear` resets these two, which `scan` touches only for quotes and escapes. */
  flaw: Flaw = undefined;
  innerLineBreaks = 0;
  /** These two as latin1. */
  private readonly separator: string;
  private readonly comment: string | undefined;
  private readonly separatorByte: number;
  private readonly separators: number;
  private readonly quote: number;
  private readonly space: number;
  private readonly escape: number;
  private readonly bareEscape: number;
  private readonly returnEndsRow: boolean;
  /** True if a separator's first byte or a line feed ends a cell, whatever is around it. */
  private readonly endsSimply: boolean;

  constructor(
    private readonly block: TextBlock,
    dialect: Dialect,
    private readonly marks: Int32Array,
  ) {
    this.separator = asLatin1(dialect.separator);
    this.comment = dialect.comment && asLatin1(dialect.comment);
    this.separatorByte = this.separator.charCodeAt(0);
    this.separators = repeated(this.separatorByte);
    this.quote = dialect.quotes ? QUOTE : -1;
    this.space = this.separatorByte === SPACE ? -1 : SPACE;
    this.escape = byteOf(dialect.escape);
    this.bareEscape = byteOf(dialect.bareEscape);
    this.returnEndsRow = dialect.returnEndsRow;
    this.endsSimply = this.separator.length === 1 && this.bareEscape < 0;
  }

  /** Returns where the row at `start` ends, or -1 if the block is too short to tell. */
  scan(start: number): number {
    const { marks, separatorByte, comment } = this;
    const { bytes } = this.block;
    if (comment !== undefined && this.block.text.startsWith(comment, start)) return this.passComment(start);
    const gap = this.separator.length;
    let mark = FIRST_MARK;
    let at = start - gap;
    marks[mark] = at;
    do {
      at = this.afterSpaces(at + gap);
      at = bytes[at] === this.quote ? this.findQuotedEnd(at) : this.findCellEnd(at);
      if (++mark < marks.length) marks[mark] = at;
    } while (bytes[at] === separatorByte);
    this.count = mark - FIRST_MARK;
    return this.endRow(at);
  }

  clear(): void {
    this.flaw = undefined;
    this.innerLineBreaks = 0;
  }

  private endRow(end: number): number {
    const { bytes, length, ended } = this.block;
    this.next = end + (bytes[end] === LINE_FEED ? 1 : this.terminatorBytes(end));
    if (this.next <= length) return end;
    this.next = length;
    return ended ? end : -1;
  }

  /** For a CR: the length of the terminator that it starts, or 0 if it is text. */
  private terminatorBytes(at: number): number {
    const { bytes } = this.block;
    if (bytes[at + 1] === LINE_FEED) return 2;
    if (this.returnEndsRow) return 1;
    return bytes[at + 1] === CARRIAGE_RETURN && bytes[at + 2] === LINE_FEED ? LONGEST_TERMINATOR : 0;
  }

  private passComment(start: number): number {
    const { bytes } = this.block;
    let at = start;
    while (bytes[at] !== LINE_FEED && (bytes[at] !== CARRIAGE_RETURN || this.terminatorBytes(at) === 0)) at++;
    this.count = 0;
    return this.endRow(at);
  }

  private afterSpaces(from: number): number {
    return this.block.bytes[from] === this.space ? this.block.afterSpaces(from) : from;
  }

  /** The next separator or terminator. The line feed after the block stops the search. */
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
      if ((this.endsSimply && (byte === this.separatorByte || byte === LINE_FEED)) || this.endsCell(at)) return at;
      at++;
    }
  }

  private endsCell(at: number): boolean {
    const { bytes, text, length } = this.block;
    const byte = bytes[at];
    if (byte === this.separatorByte) return text.startsWith(this.separator, at) && !this.isEscaped(at, this.bareEscape);
    if (byte !== LINE_FEED && byte !== CARRIAGE_RETURN) return false;
    // One escape covers both bytes of a CRLF.
    const first = byte === LINE_FEED && at > 0 && bytes[at - 1] === CARRIAGE_RETURN ? at - 1 : at;
    if (at === length || !this.isEscaped(first, this.bareEscape)) {
      return byte === LINE_FEED || this.terminatorBytes(at) > 0;
    }
    this.countLineBreak(at);
    return false;
  }

  /** Escapes cancel each other in pairs. */
  private isEscaped(at: number, mark: number): boolean {
    if (mark < 0) return false;
    let first = at;
    while (first > 0 && this.block.bytes[first - 1] === mark) first--;
    return (at - first) % 2 === 1;
  }

  private findQuotedEnd(start: number): number {
    const { view, bytes, length } = this.block;
    for (let at = start + 1; ; at++) {
      let flags = 0;
      for (; flags === 0; at += 4) {
        const word = view.getInt32(at, true);
        flags = flagEqual(word, QUOTES) | flagControls(word);
      }
      at += firstFlagged(flags) - 4;
      if (at >= length) {
        this.flaw = "open quote";
        return length;
      }
      if (bytes[at] !== QUOTE) this.countLineBreak(at);
      else if (!this.isEscaped(at, this.escape) && bytes[++at] !== QUOTE) return this.afterQuote(at);
    }
  }

  private countLineBreak(at: number): void {
    const { bytes } = this.block;
    const counts = this.returnEndsRow
      ? bytes[at] === CARRIAGE_RETURN || (bytes[at] === LINE_FEED && bytes[at - 1] !== CARRIAGE_RETURN)
      : bytes[at] === LINE_FEED;
    if (counts) this.innerLineBreaks++;
  }

  private afterQuote(from: number): number {
    const at = this.afterSpaces(from);
    const end = this.findCellEnd(at);
    if (end > at) this.flaw = "text after quote";
    return end;
  }
}
