import { CARRIAGE_RETURN, type Dialect, LINE_FEED, QUOTE } from "./row-scanner.js";

const SPACE = 0x20;

/**
 * Where a byte is in a row. "closing" is after a quote in a quoted cell: a second one would keep it open.
 * "long line" is somewhere in a line past the limit, whose row either ends with it or fails the run.
 */
export type QuoteState = "cell start" | "unquoted" | "quoted" | "closing" | "long line";

/** Follows `RowScanner`'s grammar through bytes that are not kept. */
export class QuoteTracker {
  state: QuoteState;
  /** True once a quoted cell has ended. */
  hasClosed = false;
  private readonly separatorByte: number;
  private readonly quotes: boolean;
  private readonly padded: boolean;

  constructor({ separator, quotes, padded = false }: Dialect, state: QuoteState) {
    this.separatorByte = Buffer.from(separator).at(-1) as number;
    this.quotes = quotes;
    this.padded = padded;
    this.state = state;
  }

  /** Moves past `bytes`, from quote to quote. */
  pass(bytes: Buffer): void {
    if (this.state === "long line") return;
    for (let at = 0; at < bytes.length; ) {
      const found = this.quotes ? bytes.indexOf(QUOTE, at) : -1;
      const quote = found < 0 ? bytes.length : found;
      if (quote > at && this.state !== "quoted") {
        this.hasClosed ||= this.state === "closing";
        this.state = this.endsAtCellStart(bytes, at, quote) ? "cell start" : "unquoted";
      }
      if (found >= 0 && this.state !== "unquoted") this.state = this.state === "quoted" ? "closing" : "quoted";
      at = quote + 1;
    }
  }

  /** For bytes outside quotes, with no quote among them. */
  private endsAtCellStart(bytes: Buffer, start: number, end: number): boolean {
    let last = end - 1;
    if (this.padded) while (last >= start && bytes[last] === SPACE) last--;
    if (last < start) return this.state === "cell start";
    return bytes[last] === this.separatorByte || isLineBreak(bytes[last]);
  }
}

export function isLineBreak(byte: number): boolean {
  return byte === LINE_FEED || byte === CARRIAGE_RETURN;
}
