import type { Dialect } from "./dialect.js";
import { byteOf, CARRIAGE_RETURN, LINE_FEED, QUOTE, SPACE } from "./row-scanner.js";

/** Where a byte is in a row. */
export type QuoteState =
  | "row start"
  | "cell start"
  | "unquoted"
  | "quoted"
  /** After a quote in a quoted cell: a second one would keep it open. */
  | "closing"
  /** After an escape, outside quotes or inside. */
  | "escaped"
  | "escaped in quotes"
  /** After an escaped CR, whose LF would be escaped too. */
  | "escaped return"
  /** In a comment, or in a line past the limit, whose row either ends with it or fails the run. */
  | "rest of line";

/** Follows `RowScanner`'s grammar through bytes that are not kept. */
export class QuoteTracker {
  /** True once a row has ended. */
  hasEndedRow = false;
  private readonly separatorByte: number;
  private readonly quote: number;
  private readonly escape: number;
  private readonly bareEscape: number;
  private readonly comment: number;

  constructor(
    private readonly dialect: Dialect,
    public state: QuoteState,
  ) {
    this.separatorByte = Buffer.from(dialect.separator).at(-1) as number;
    this.quote = dialect.quotes ? QUOTE : -1;
    this.escape = byteOf(dialect.escape);
    this.bareEscape = byteOf(dialect.bareEscape);
    this.comment = byteOf(dialect.comment);
  }

  pass(bytes: Buffer): void {
    let at = 0;
    if (![this.quote, this.escape].some((mark) => mark >= 0 && bytes.includes(mark))) {
      // These bytes cannot close a quoted cell, and outside one only their last line matters.
      if (this.state === "quoted") return;
      const lastLineFeed = bytes.lastIndexOf(LINE_FEED);
      if (lastLineFeed > 1 && this.state !== "escaped in quotes") [this.state, at] = ["unquoted", lastLineFeed];
    }
    for (; at < bytes.length; at++) this.state = this.after(this.state, bytes[at]);
  }

  private after(state: QuoteState, byte: number): QuoteState {
    if (state === "quoted") return byte === QUOTE ? "closing" : byte === this.escape ? "escaped in quotes" : state;
    if (state === "escaped in quotes") return "quoted";
    if (state === "escaped") return byte === CARRIAGE_RETURN ? "escaped return" : "unquoted";
    if (state === "escaped return" && byte === LINE_FEED) return "unquoted";
    if (isLineBreak(byte, this.dialect)) {
      this.hasEndedRow = true;
      return "row start";
    }
    if (state === "rest of line" || (state === "row start" && byte === this.comment)) return "rest of line";
    const startsCell = state === "row start" || state === "cell start";
    if (byte === this.quote && (startsCell || state === "closing")) return "quoted";
    if (byte === this.separatorByte || (byte === SPACE && startsCell)) return "cell start";
    return byte === this.bareEscape ? "escaped" : "unquoted";
  }
}

export function isLineBreak(byte: number, { returnEndsRow }: Dialect): boolean {
  return byte === LINE_FEED || (returnEndsRow && byte === CARRIAGE_RETURN);
}
