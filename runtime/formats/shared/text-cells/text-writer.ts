import { offered } from "../../../../dsl/ascii-slices.js";
import type { Column } from "../../../../dsl/columns.js";
import { BadRecordError } from "../../../base/index.js";
import {
  type ByteBuffer,
  base64Of,
  type CellWriter,
  copyRange,
  encodeWtf8,
  ISO_DATE_BYTES,
  type Plain,
  stringifyNumber,
  stringifyPlain,
  wideFromScaled,
  writeIsoDate,
} from "../../../codec/index.js";
import type { RecordWriter, WriteContext } from "../../format.js";
import { writeDigits, writeScaled, writeThousandths } from "./digits.js";
import { NULL_MARK, startsLikeJson } from "./from-text.js";
import { flagControls, flagControlsIn, flagEqual, flagInAscii, hasFlags, padded, repeated } from "./words.js";

const LINE_FEED = 0x0a;
const CARRIAGE_RETURN = 0x0d;
const MINUS = 0x2d;
const LONGEST_NUMBER = 18;
const HARMLESS_WORD = -1;
export const BYTE_ORDER_MARK = "\ufeff";
/** From this many characters, a native call beats a loop. */
const NATIVE_LENGTH = 28;

/** `write` without its checks, which cost more than encoding a short text. */
interface Writes {
  utf8Write(text: string, start: number): number;
}

export { writeDigits };

/** Writes each record as one line of cells. A subclass decides how to quote, escape or refuse special characters. */
export abstract class TextWriter implements RecordWriter, CellWriter {
  protected readonly columns: readonly Column[];
  /** The column being written. */
  protected column = 0;
  private readonly separatorBytes: number;
  /** The separator if it is one byte that no number or date holds, or else -1. */
  private readonly separatorByte: number;
  private readonly quoteByte: number;
  private readonly fearsOnlyControls: boolean;

  /** A text that holds the separator, a control character or `quote` needs care. */
  constructor(
    protected readonly out: ByteBuffer,
    protected readonly ctx: WriteContext,
    protected readonly separator: string,
    quote = "\n",
  ) {
    this.columns = [...ctx.key.columns, ...ctx.value.columns];
    this.separatorBytes = Buffer.byteLength(separator);
    this.separatorByte = this.separatorBytes === 1 && !/[-.:\dTZ]/.test(separator) ? separator.charCodeAt(0) : -1;
    this.quoteByte = quote.charCodeAt(0);
    this.fearsOnlyControls = Math.max(this.separatorByte, this.quoteByte) <= CARRIAGE_RETURN;
  }

  write(key: unknown, value: unknown): void {
    const start = this.out.length;
    this.column = 0;
    try {
      this.ctx.key.write(this, key);
      this.ctx.value.write(this, value);
    } catch (error) {
      this.out.length = start;
      throw error;
    }
    if (this.out.length > start) this.endLine();
  }

  null(): void {
    this.verbatim("");
  }

  missing(): void {
    this.null();
  }

  string(value: string): void {
    this.text(value);
  }

  int(value: number): void {
    if (this.separatorByte < 0) this.carefully(String(value));
    else this.endCell(writeDigits(Math.abs(value), this.roomForNumber(), this.afterSign(value)));
  }

  float(value: number): void {
    const thousandths = Math.round(Math.abs(value) * 1000);
    // With so few digits, the decimal that gives the number back is also its shortest.
    const short = thousandths / 1000 === Math.abs(value) && thousandths < 1e15 && this.separatorByte >= 0;
    if (!short || Object.is(value, -0)) this.text(Number.isFinite(value) ? stringifyNumber(value) : String(value));
    else if (Number.isInteger(value)) this.int(value);
    else this.endCell(writeThousandths(thousandths, this.roomForNumber(), this.afterSign(value)));
  }

  decimal(scaled: number, places: number): void {
    if (this.separatorByte < 0) this.carefully(wideFromScaled(scaled, places));
    else this.endCell(writeScaled(Math.abs(scaled), places, this.roomForNumber(), this.afterSign(scaled)));
  }

  bigint(value: bigint): void {
    this.text(String(value));
  }

  boolean(value: boolean): void {
    this.text(value ? "true" : "false");
  }

  date(value: Date): void {
    const { out } = this;
    out.reserve(ISO_DATE_BYTES + 1);
    if (!writeIsoDate(value, out.bytes, out.length) || this.separatorByte < 0) this.text(value.toISOString());
    else this.endCell(out.length + ISO_DATE_BYTES);
  }

  bytes(value: Uint8Array): void {
    this.string(base64Of(value));
  }

  plain(value: Plain): void {
    const spelled = value instanceof Date ? value.toISOString() : value;
    const isBare = typeof spelled === "string" && spelled !== NULL_MARK && !startsLikeJson(spelled);
    this.string(isBare ? spelled : stringifyPlain(value));
  }

  /** Writes a cell that is empty, or that may hold anything. It ends with `verbatim`, or throws. */
  protected abstract carefully(text: string): void;

  protected verbatim(text: string): void {
    const out = this.out;
    out.reserve(3 * text.length + this.separatorBytes);
    const end = text === "" ? out.length : out.length + out.bytes.write(text, out.length);
    if (this.separatorByte >= 0) this.endCell(end);
    else {
      out.length = end + out.bytes.write(this.separator, end);
      this.column++;
    }
  }

  /** Turns the last cell's separator into a line break. */
  protected endLine(): void {
    const out = this.out;
    out.length -= this.separatorBytes - 1;
    out.bytes[out.length - 1] = LINE_FEED;
  }

  protected requireWellFormed(text: string): void {
    if (!text.isWellFormed()) this.refuse("holds half of a surrogate pair, which UTF-8 cannot. Use to.jsonl");
  }

  protected refuse(problem: string): never {
    throw new BadRecordError(`field "${this.columns[this.column].name}": ${problem}`);
  }

  protected text(text: string): void {
    const from = offered.startOf(text);
    if (text.length === 0 || this.separatorByte < 0) this.carefully(text);
    else if (from >= 0) this.copyText(text, offered.view, from);
    else if (text.length < NATIVE_LENGTH) this.shortText(text);
    else this.longText(text);
  }

  private roomForNumber(): Buffer {
    this.out.reserve(LONGEST_NUMBER + 1);
    return this.out.bytes;
  }

  private afterSign(value: number): number {
    const { bytes, length } = this.out;
    bytes[length] = MINUS;
    return length + +(value < 0);
  }

  /** For ASCII whose bytes are in `source`. */
  private copyText(text: string, source: DataView, from: number): void {
    const { out } = this;
    const count = text.length;
    out.reserve(count + 1);
    const { view, length: start } = out;
    const separators = repeated(this.separatorByte);
    const quotes = repeated(this.quoteByte);
    let flags = 0;
    let done = 0;
    if (count > 16 && this.fearsOnlyControls) {
      done = (count - 1) & -16;
      copyRange(source, from, from + done, view, start);
      flags = flagControlsIn(source, from, from + done);
    }
    for (; done + 4 < count; done += 4) {
      const word = source.getInt32(from + done, true);
      view.setInt32(start + done, word, true);
      flags |= flagInAscii(word, separators, quotes);
    }
    const last = padded(source.getInt32(from + done, true), count - done);
    view.setInt32(start + done, last, true);
    if (hasFlags(flags | flagInAscii(last, separators, quotes))) this.carefully(text);
    else this.endCell(start + count);
  }

  private shortText(text: string): void {
    const { out, separatorByte, quoteByte } = this;
    out.reserve(NATIVE_LENGTH);
    const { bytes, length: start } = out;
    for (let index = 0; index < text.length; index++) {
      const code = text.charCodeAt(index);
      if (code >= 0x80 || code <= CARRIAGE_RETURN || code === separatorByte || code === quoteByte) {
        out.reserve(3 * NATIVE_LENGTH);
        this.acceptEncoded(text, encodeWtf8(text, out.bytes, start));
        return;
      }
      bytes[start + index] = code;
    }
    this.endCell(start + text.length);
  }

  private longText(text: string): void {
    const { out } = this;
    out.reserve(3 * text.length + 1);
    this.acceptEncoded(text, out.length + (out.bytes as Buffer & Writes).utf8Write(text, out.length));
  }

  /** Keeps the bytes up to `end` as the cell, unless `text` turns out to need care. */
  private acceptEncoded(text: string, end: number): void {
    const { view, length: start } = this.out;
    const separators = repeated(this.separatorByte);
    const quotes = repeated(this.quoteByte);
    let flags = 0;
    view.setInt32(end, HARMLESS_WORD, true);
    for (let at = start; at < end; at += 4) {
      const word = view.getInt32(at, true);
      flags |= flagControls(word) | flagEqual(word, separators) | flagEqual(word, quotes);
    }
    const encodable = end - start === text.length || (text.isWellFormed() && !text.startsWith(BYTE_ORDER_MARK));
    if (flags === 0 && encodable) this.endCell(end);
    else this.carefully(text);
  }

  private endCell(end: number): void {
    this.out.bytes[end] = this.separatorByte;
    this.out.length = end + 1;
    this.column++;
  }
}
