import { MillraceError } from "../../base/index.js";
import { MAX_NESTING } from "../../codec/index.js";
import { BROKEN, CARRIAGE_RETURN, CLOSE_BRACE, CLOSE_BRACKET, COMMA, OPEN_BRACKET, skipSpace } from "../jsonl/skip.js";
import { RecordReader } from "../shared/lines/record-reader.js";
import { UTF8_MARK } from "../shared/lines/text-block.js";

const STRUCTURE = /["[\]{}]/g;
const STRING_STOP = /["\\\r]/g;
const WORD_STOP = /[ \t\r,"[\]{}]/g;

/** What may come next: anything outside an array, or within one its first item, a comma or a later item. */
type Expected = "anything" | "first item" | "comma" | "item";

/**
 * The records of a JSON file: the items of each outermost array, and any other outermost value.
 * A fault between records fails the task, since a bad record there could stand for any number of good ones.
 */
export class ValueReader extends RecordReader {
  private expected: Expected = "anything";

  /** The scanner stops at a line feed. A carriage return is white space to it, and as wrong inside a string. */
  override async fill(): Promise<boolean> {
    if (!(await super.fill())) {
      if (this.expected === "anything") return false;
      throw this.broken(this.block.length, "its array is never closed, so the file may be cut short");
    }
    const { block } = this;
    const { text, bytes } = block;
    for (let at = text.indexOf("\n"); at >= 0; at = text.indexOf("\n", at + 1)) bytes[at] = CARRIAGE_RETURN;
    block.text = bytes.toString("latin1", 0, block.length);
    return true;
  }

  /** Moves `start` to the next record. False if the block has none. */
  seek(): boolean {
    const { bytes, view, text, length } = this.block;
    for (; ; this.at++) {
      this.at = skipSpace(view, this.at);
      const { at, expected } = this;
      if (at >= length) return false;
      const byte = bytes[at];
      if (expected === "anything" && text.startsWith(UTF8_MARK, at)) this.at += UTF8_MARK.length - 1;
      else if (expected === "anything" && byte === OPEN_BRACKET) this.expected = "first item";
      else if (expected === "comma" && byte === COMMA) this.expected = "item";
      else if ((expected === "comma" || expected === "first item") && byte === CLOSE_BRACKET)
        this.expected = "anything";
      else if (expected === "comma") throw this.broken(at, 'an item of its array is followed by no "," or "]"');
      else if (byte === COMMA || byte === CLOSE_BRACKET || byte === CLOSE_BRACE) {
        throw this.broken(at, `it has "${text[at]}" where a value belongs`);
      } else break;
    }
    this.start = this.at;
    return true;
  }

  /** Takes the record that was scanned up to `end`, unless that is `BROKEN` or the record may go on. */
  take(end: number): boolean {
    if (end === BROKEN || (this.block.bytes[end - 1] !== CLOSE_BRACE && this.findEnd() !== end)) return false;
    this.moveTo(end);
    return true;
  }

  /** Takes the record at `start`, whatever it holds. False if it goes on in the next block. */
  next(): boolean {
    const { block, start } = this;
    const end = this.findEnd();
    if (end !== BROKEN) this.moveTo(end);
    else if (block.ended) throw this.broken(start, "the value there is never closed, so the file may be cut short");
    else this.refuseIfLong(block.length);
    return end !== BROKEN;
  }

  override raw(): string {
    return super.raw().replace(/\r\r?/g, "\n");
  }

  private moveTo(end: number): void {
    this.refuseIfLong(end);
    this.end = end;
    this.at = end;
    if (this.expected !== "anything") this.expected = "comma";
    if (!this.block.valid) this.block.checkEncoding(this.start, end);
  }

  private refuseIfLong(end: number): void {
    if (end - this.start <= this.maxBytes) return;
    throw new MillraceError(
      `${this.split.path} has a record at offset ${this.block.offsetOf(this.start)} that is longer than ${this.maxBytes} ` +
        "bytes. Raise maxRecordBytes to read it, unless a bracket or a quote in it is never closed.",
    );
  }

  /** Goes by brackets and quotes alone. `BROKEN` if the block ends first. */
  private findEnd(): number {
    const { text, length, ended } = this.block;
    if (!'"[{'.includes(text[this.start])) return find(WORD_STOP, text, this.start) ?? (ended ? length : BROKEN);
    const closers: string[] = [];
    for (let at: number | undefined = this.start, depth = 0; at !== undefined; at = find(STRUCTURE, text, at + 1)) {
      const mark: string = text[at];
      if (mark === '"') at = this.findClosingQuote(at);
      else if (mark === "[" || mark === "{") {
        if (depth++ <= MAX_NESTING) closers.push(mark === "[" ? "]" : "}");
      } else if (--depth <= MAX_NESTING && closers.pop() !== mark) {
        throw this.broken(this.start, `the value there has a "${mark}" that closes another kind of bracket`);
      }
      if (at === undefined) break;
      if (depth === 0) return at + 1;
    }
    return BROKEN;
  }

  private findClosingQuote(opening: number): number | undefined {
    const { text } = this.block;
    let at = find(STRING_STOP, text, opening + 1);
    while (at !== undefined && text[at] === "\\") at = find(STRING_STOP, text, at + 2);
    if (at === undefined || text[at] === '"') return at;
    throw this.broken(opening, "the string there is not closed on its line");
  }

  private broken(index: number, problem: string): MillraceError {
    return new MillraceError(
      `${this.split.path} is not valid JSON at offset ${this.block.offsetOf(index)}: ${problem}.`,
    );
  }
}

function find(pattern: RegExp, text: string, from: number): number | undefined {
  pattern.lastIndex = from;
  return pattern.test(text) ? pattern.lastIndex - 1 : undefined;
}
