import type { RowDecoder } from "../../../codec/index.js";
import { endsAtLineBreaks, type LineOptions, type LineSplit } from "./options.js";
import { RecordReader } from "./record-reader.js";
import { asLatin1, type TextBlock } from "./text-block.js";

export const DEFAULT_MAX_LINE_BYTES = 64 * 1024 * 1024;
const LINE_FEED = 0x0a;

/** The lines that start in one split. `next` throws for a line that is too long or badly encoded. */
export class LineReader extends RecordReader {
  /** As latin1. Undefined for LF, CRLF and CR. */
  private readonly delimiter: string | undefined;
  /** True until the split's first line is reached. */
  private seeking: boolean;
  /** True inside a line that is being passed over. */
  private passing = false;
  private lineFeed = -1;
  private carriageReturn = -1;
  /** Lines that start before this index need no check. */
  private uncheckedStop = 0;

  constructor(
    block: TextBlock,
    split: LineSplit,
    key: RowDecoder<unknown>,
    options: LineOptions,
    /** Lines that start before this offset belong to another split. */
    private readonly first: number,
  ) {
    const knowsLines = (first === 0 || split.fromStart === true) && endsAtLineBreaks(options);
    super(block, split, key, options.maxLineBytes ?? DEFAULT_MAX_LINE_BYTES, knowsLines);
    this.delimiter = options.delimiter === undefined ? undefined : asLatin1(options.delimiter);
    this.seeking = first > 0;
  }

  next(): boolean {
    if (this.seeking && !this.seek()) return false;
    const { block, at: start } = this;
    if (start >= block.stop) return false;
    const end = this.findEnd(start);
    if (end < 0) return this.unfinished();
    this.start = start;
    this.end = end;
    this.line++;
    if (end - start > this.maxBytes) throw this.tooLong();
    if (!block.valid) block.checkEncoding(start, end);
    return true;
  }

  /**
   * For a scanner that finds line feeds itself, with the delimiter "\n": where the next line starts, if it is whole and
   * needs no check. Otherwise -1, and `next` must read it.
   */
  peek(): number {
    return this.at < this.uncheckedStop && !this.seeking ? this.at : -1;
  }

  /** Moves to the line that `peek` gave, whose line feed is at `end`. */
  take(end: number): void {
    this.start = this.at;
    this.end = end;
    this.at = end + 1;
    this.line++;
  }

  override async fill(): Promise<boolean> {
    if (!(await super.fill())) return false;
    const { valid, length, stop, text } = this.block;
    const unchecked = this.delimiter === "\n" && valid && length <= this.maxBytes;
    this.uncheckedStop = unchecked ? Math.min(stop, text.lastIndexOf("\n") + 1) : 0;
    this.lineFeed = -1;
    this.carriageReturn = -1;
    return true;
  }

  /** Returns where the line ends and moves `at` past its terminator, or returns -1 if the block is too short to tell. */
  private findEnd(start: number): number {
    const { block } = this;
    if (this.delimiter !== undefined) return this.endAt(block.find(this.delimiter, start), this.delimiter.length);
    if (this.lineFeed < start) this.lineFeed = block.find("\n", start);
    if (this.lineFeed >= this.carriageReturn) return this.findCarriageReturn(start);
    this.at = this.lineFeed + 1;
    return this.lineFeed;
  }

  private findCarriageReturn(start: number): number {
    const { block } = this;
    if (this.carriageReturn < start) this.carriageReturn = block.find("\r", start);
    const end = this.carriageReturn;
    if (this.lineFeed < end) return this.endAt(this.lineFeed, 1);
    // A line feed may follow the block's last byte.
    return this.endAt(end, block.bytes[end + 1] === LINE_FEED ? 2 : 1);
  }

  private endAt(end: number, terminatorBytes: number): number {
    const { length, ended } = this.block;
    if (end + terminatorBytes > length && !ended) return -1;
    this.at = Math.min(end + terminatorBytes, length);
    return end;
  }

  /** The block ends inside a line. One that is already too long is refused without waiting for the rest. */
  private unfinished(): false {
    if (this.undecided() - this.at <= this.maxBytes) return false;
    this.start = this.at;
    this.end = this.undecided();
    this.line++;
    this.seeking = true;
    this.passing = true;
    throw this.tooLong();
  }

  /** Passes over what is not ours to read. False if that takes another block. */
  private seek(): boolean {
    const { block } = this;
    while (this.at < block.length) {
      if (!this.passing && block.offsetOf(this.at) >= this.first) {
        this.seeking = false;
        return true;
      }
      if (!this.passing) this.line++;
      this.passing = this.findEnd(this.at) < 0;
      if (this.passing) {
        this.at = Math.max(this.at, this.undecided());
        break;
      }
    }
    return false;
  }

  /** Where a terminator that the block's end has cut may start. */
  private undecided(): number {
    return this.block.length - (this.delimiter?.length ?? 1);
  }
}
