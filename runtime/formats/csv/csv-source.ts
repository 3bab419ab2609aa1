import type { Column } from "../../../dsl/columns.js";
import { BadRecordError, MillraceError } from "../../base/index.js";
import type { CellReader, RowDecoder } from "../../codec/index.js";
import type { ReadContext, Source } from "../format.js";
import { filtered, type MarkedSource } from "../shared/fields/index.js";
import { type LineSplit, ownedOffsets } from "../shared/lines/options.js";
import { RecordReader } from "../shared/lines/record-reader.js";
import { asLatin1, type TextBlock, UTF8_MARK } from "../shared/lines/text-block.js";
import { takesEmptyText } from "../shared/text-cells/from-text.js";
import { FIRST_MARK, TextCells } from "../shared/text-cells/text-cells.js";
import { quoteAdvice, quoteProblem, widthProblem } from "./bad-rows.js";
import type { CsvLayout } from "./layout.js";
import { QuickCells, suitsQuickCells } from "./quick-cells.js";
import { isLineBreak, type QuoteState, QuoteTracker } from "./quote-tracker.js";
import { CARRIAGE_RETURN, LINE_FEED, LONGEST_TERMINATOR, QUOTE, RowScanner } from "./row-scanner.js";
import { isBlank, rowAt } from "./rows.js";

/** In a file with many quotes or escapes, the search for a stretch without them runs only once per this many bytes. */
const SURVEY_GAP = 1024;
const SECOND_LINE = /[\r\n][ \t]*[^\s"]/;
const NEVER = 2 ** 30 - 1;

/** Where reading starts: at a row of a block that is loaded already, or somewhere in a row that another split owns. */
export type Entry = { readonly index: number; readonly linesBefore: number } | { readonly state: QuoteState };

/** The rows that start in one split. */
export class CsvSource extends RecordReader implements MarkedSource {
  private readonly cells: TextCells;
  private readonly scanner: RowScanner;
  private readonly valueDecoder: RowDecoder<unknown>;
  private readonly quick: QuickCells;
  private readonly suitsQuick: boolean;
  private readonly keyIsOffset: boolean;
  private readonly width: number;
  private readonly separatorByte: number;
  /** The marks that `QuickCells` does not know, as latin1. */
  private readonly specials: readonly string[];
  /** Rows that start before this index have none of those, and end in the block. */
  private quickStop = 0;
  private nextSurvey = 0;
  /** The header as latin1, if it could pass for a record. No row that starts before `nextHeader` repeats it. */
  private readonly headerText: string | undefined;
  private nextHeader = NEVER;
  /** Set inside a row that is being passed over. */
  private tracker: QuoteTracker | undefined;
  /** The offset of that row, if it is this split's and too long. */
  private longRow: number | undefined;
  /** In a file that is read from its start, rows before this offset belong to other splits. 0 once they are passed. */
  private firstOwn: number;

  constructor(
    block: TextBlock,
    split: LineSplit,
    ctx: ReadContext,
    private readonly layout: CsvLayout,
    maxBytes: number,
    entry: Entry,
  ) {
    super(block, split, ctx.key, maxBytes, "index" in entry);

    this.cells = new TextCells(block, layout, layout.width);
    this.scanner = new RowScanner(block, layout.dialect, this.cells.marks);
    this.valueDecoder = ctx.value;
    this.quick = new QuickCells(block, layout, this.cells, () => this.mark(this.start) && this.examine());
    this.suitsQuick = suitsQuickCells(layout, this.cells.numbers);
    this.keyIsOffset = layout.columns.length === ctx.value.columns.length;
    this.width = layout.width;
    this.separatorByte = Buffer.from(layout.dialect.separator)[0];
    const { header, columns, dialect } = layout;
    const passes = header !== undefined && !columns.some((column) => isScalar(column) && !column.isUnused);
    this.headerText = passes ? asLatin1(header.text) : undefined;
    this.specials = [dialect.quotes && '"', dialect.escape, dialect.comment].flatMap((mark) =>
      mark ? asLatin1(mark) : [],
    );
    this.preloaded = "index" in entry;
    this.tracker = "state" in entry ? new QuoteTracker(layout.dialect, entry.state) : undefined;
    this.longRow = undefined;
    this.firstOwn = split.fromStart ? ownedOffsets(split)[0] : 0;
    this.at = "index" in entry ? entry.index : 0;
    this.line = "index" in entry ? entry.linesBefore : 0;
  }

  override fill(): Promise<boolean> {
    this.quickStop = 0;
    this.nextSurvey = this.suitsQuick ? 0 : NEVER;
    this.nextHeader = this.headerText === undefined ? NEVER : 0;
    return super.fill();
  }

  next(): boolean {
    const { quick } = this;
    if (quick.at < 0 || quick.column !== this.width) return this.nextCarefully();
    const start = quick.at;
    if (this.openQuickly(start)) return true;
    quick.at = -1;
    this.at = start;
    return this.nextCarefully();
  }

  override key(): unknown {
    return this.keyIsOffset ? super.key() : this.keyDecoder.read(this.quick);
  }

  value(): unknown {
    return this.valueDecoder.read(this.quick);
  }

  cellAt(index: number): CellReader {
    this.cells.column = index;
    return this.cells;
  }

  /** This source, or one without the rows that fail `where`. `QuickCells` can read cells only in their order. */
  filtered(ctx: ReadContext): Source {
    return this.suitsQuick ? this : filtered(this, this.layout.columns, ctx);
  }

  override raw(): string {
    if (this.quick.at >= 0) this.end = this.scanner.scan(this.start);
    return super.raw();
  }

  protected override hasMore(): boolean {
    // A row that is too long must be seen to its end, as later splits rely on its having no quoted line break.
    return (this.longRow !== undefined && !this.block.ended) || super.hasMore();
  }

  /** Leaves the row to be scanned as it is read, if it is known to be one whole line and not empty. */
  private openQuickly(start: number): boolean {
    if (start >= this.quickStop || !this.looksUsual(start)) return false;
    this.start = start;
    this.line++;
    this.quick.at = start;
    this.quick.column = 0;
    return true;
  }

  private looksUsual(start: number): boolean {
    const first = this.block.bytes[start];
    return first > QUOTE && first !== this.separatorByte && start < this.nextHeader;
  }

  private nextCarefully(): boolean {
    const { block, scanner } = this;
    if (this.quick.at >= 0) this.mark(this.start);
    this.cells.column = 0;
    while ((this.tracker === undefined || this.passRow(this.tracker)) && this.at < block.stop) {
      const start = this.at;
      this.line += scanner.innerLineBreaks;
      scanner.clear();
      if (this.firstOwn > 0 && block.offsetOf(start) >= this.firstOwn) this.firstOwn = 0;
      if (start >= this.nextSurvey && this.firstOwn === 0) this.survey(start);
      if (this.openQuickly(start)) return true;
      if (!this.mark(start)) return this.unfinished();
      this.line++;
      if (this.firstOwn > 0) continue;
      const fits = scanner.count === this.width && scanner.flaw === undefined && this.end - start <= this.maxBytes;
      if ((fits && scanner.innerLineBreaks === 0 && block.valid && this.looksUsual(start)) || this.examine())
        return true;
    }
    return false;
  }

  /** Marks the cells of the row at `start` and moves past it. False if the block is too short for that. */
  private mark(start: number): boolean {
    this.quick.at = -1;
    const end = this.scanner.scan(start);
    if (end < 0) return false;
    this.start = start;
    this.end = end;
    this.at = this.scanner.next;
    return true;
  }

  /** Finds how far from `start` the block has only whole lines without quotes, escapes or comments. */
  private survey(start: number): void {
    const { block } = this;
    const special = Math.min(block.length, ...this.specials.map((mark) => block.find(mark, start)));
    const lastLineFeed = start + block.text.slice(start, special).lastIndexOf("\n");
    const trusted = block.valid && special - start <= this.maxBytes;
    this.quickStop = trusted ? Math.min(block.stop, lastLineFeed + 1) : 0;
    this.nextSurvey = Math.max(special + 1, start + SURVEY_GAP);
  }

  /** True for a record and false for an empty row. Throws for a bad record. */
  private examine(): boolean {
    const { block, scanner, layout, start, end } = this;
    if (end - start > this.maxBytes) {
      throw scanner.innerLineBreaks > 0 ? this.runawayQuote(block.offsetOf(start)) : this.tooLong();
    }
    const { marks } = this.cells;
    const { count, flaw } = scanner;
    if (count === 0) return false;
    const isPadded = (): boolean => !layout.widerRows && this.onlyPadding(marks[marks.length - 1], end);
    const fits = count >= layout.fewest && (count <= layout.width || isPadded());
    if (count < layout.width) marks.fill(end, FIRST_MARK + count);
    if (scanner.innerLineBreaks > 0) this.refuseSwallowedRows(fits);
    if (!block.valid) block.checkEncoding(start, end);
    if (flaw !== undefined) throw new BadRecordError(quoteProblem(flaw, this.raw(), layout.dialect));
    if (start >= this.nextHeader) this.refuseHeader(this.headerText as string);
    if (this.isEmptyRow()) return false;
    if (!fits) throw new BadRecordError(widthProblem(count, this.raw(), layout));
    return true;
  }

  /** For a row of several lines. If it is malformed, its later lines may be rows, so it cannot be set aside as one. */
  private refuseSwallowedRows(fits: boolean): void {
    const { block, layout, start } = this;
    const { marks } = this.cells;
    const { flaw } = this.scanner;
    const hasLines = (from: number, to: number): boolean => SECOND_LINE.test(block.text.slice(from, to));
    const breaksScalar = (column: Column, index: number): boolean => {
      const mark = FIRST_MARK + layout.places[index];
      return mark >= FIRST_MARK && isScalar(column) && hasLines(marks[mark] + layout.separatorBytes, marks[mark + 1]);
    };
    if (flaw === undefined && fits && !layout.columns.some(breaksScalar)) return;
    const [, ...laterLines] = this.raw().split(/[\r\n]/);
    const mayBeRow = (line: string): boolean =>
      line.trim() !== "" && (flaw !== undefined || line.split(layout.dialect.separator).length >= layout.fewest);
    if (!laterLines.some(mayBeRow)) return;
    throw this.lostRows(
      block.offsetOf(start),
      `seems to have a quote that is not closed, which takes in the ${this.scanner.innerLineBreaks > 1 ? "lines" : "line"} below it. Close the quote`,
    );
  }

  /** Files that were joined end to end keep their headers, and their byte order marks. */
  private refuseHeader(header: string): void {
    const { block, start, end } = this;
    this.nextHeader = block.find(header, end) - UTF8_MARK.length;
    const row = block.text.slice(start, end);
    // A list of words may well hold its own heading.
    if ((row !== header || this.width === 1) && row !== UTF8_MARK + header) return;
    throw new BadRecordError("repeats the header. Give joined files separately, or quote a cell if this is a record");
  }

  /** A row of nothing is a record only where it is how some record would be written. */
  private isEmptyRow(): boolean {
    const { block, layout, start, end } = this;
    if (!this.onlyPadding(start, end)) return false;
    const row = rowAt(block, layout.dialect, start);
    if (row === undefined || !isBlank(row)) return false;
    if (row.cells.length !== layout.width) return true;
    const bare = end - start === (layout.width - 1) * layout.separatorBytes;
    return !layout.columns.every(bare ? (column) => column.mayBeEmpty : takesEmptyText);
  }

  /** Whether a range has only separators, quotes and white space. */
  private onlyPadding(start: number, end: number): boolean {
    const { bytes } = this.block;
    for (let at = start; at < end; at++) {
      if (bytes[at] === this.separatorByte) at += this.layout.separatorBytes - 1;
      else if (bytes[at] > 0x20 && bytes[at] !== QUOTE) return false;
    }
    return true;
  }

  /** The block ends inside a row. One that is already too long is refused without waiting for the rest. */
  private unfinished(): false {
    const { block, scanner } = this;
    const { innerLineBreaks, count } = scanner;
    scanner.clear();
    if (block.length - this.at < this.maxBytes + LONGEST_TERMINATOR) return false;
    this.start = this.at;
    this.end = block.length;
    this.line++;
    this.longRow = block.offsetOf(this.start);
    if (innerLineBreaks > 0) throw this.runawayQuote(this.longRow);
    this.tracker = new QuoteTracker(this.layout.dialect, count === 0 ? "rest of line" : "cell start");
    if (this.firstOwn > 0) return false;
    throw this.tooLong();
  }

  /** Passes the rest of a row. False if that takes another block. */
  private passRow(tracker: QuoteTracker): boolean {
    const { bytes, length, ended } = this.block;
    while (this.at < length) {
      let end = this.at;
      while (!isLineBreak(bytes[end], this.layout.dialect)) end++;
      tracker.pass(bytes.subarray(this.at, end));
      this.at = end;
      const next = bytes[end] === CARRIAGE_RETURN && bytes[end + 1] === LINE_FEED ? end + 2 : end + 1;
      if (end === length || (next > length && !ended)) break;
      this.at = Math.min(next, length);
      tracker.pass(bytes.subarray(end, this.at));
      if (tracker.state === "row start") {
        this.tracker = undefined;
        this.longRow = undefined;
        return true;
      }
      if (this.longRow !== undefined) throw this.runawayQuote(this.longRow);
    }
    return false;
  }

  private runawayQuote(offset: number): MillraceError {
    return this.lostRows(
      offset,
      `runs over several lines and past the limit of ${this.maxBytes} bytes. Close its quote, or raise maxLineBytes if it is that long`,
    );
  }

  /** Not a bad record: where the next row starts cannot be known. */
  private lostRows(offset: number, problem: string): MillraceError {
    const { line } = this.position();
    const place = `${line === undefined ? "" : `line ${line}, `}offset ${offset}`;
    // Once the row has left the block, only the general advice can be given.
    const row = this.tracker === undefined ? this.raw() : "";
    return new MillraceError(
      `${this.split.path}: the row at ${place} ${problem}${quoteAdvice(row, this.layout.dialect)}.`,
    );
  }
}

/** Whether a column's cells are never words or lines of text. */
function isScalar({ type }: Column): boolean {
  return type !== "string" && type !== "bytes" && type !== "plain";
}
