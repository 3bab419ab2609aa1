import type { ByteBuffer } from "../../codec/byte-buffer.js";
import { copyRange, SLACK, viewOf } from "../../codec/byte-buffer.js";
import type { CellWriter, Plain } from "../../codec/cells.js";
import type { RecordWriter, WriteContext } from "../format.js";
import { base64Of, namedColumns, type RowSchemas, stringifyNumber, stringifyPlain } from "../plain/index.js";
import { ISO_DATE_BYTES, writeIsoDate } from "../plain/utc-date.js";
import { writeDigits } from "../text-cells/text-writer.js";
import { BACKSLASH, COMMA, MINUS, QUOTE, SPACE } from "./skip.js";

const LONGEST_INTEGER = 17;
/** From this many characters, native calls beat a loop. */
const NATIVE_LENGTH = 96;

/** What surrounds the cells of every line. */
export interface LineLayout {
  readonly opener: string;
  readonly closer: string;
  /** The labels, such as `"id":`, one after another. Label `n` lies between `labelEnds[n]` and the next. */
  readonly labels: DataView;
  readonly labelEnds: Int32Array;
}

/** A value with no key is written as itself. With a key, the columns of both make one object. */
export function layoutOf(schemas: RowSchemas): LineLayout {
  const shape = schemas.key.shape === "none" ? schemas.value.shape : "object";
  const labels = namedColumns(schemas, "to.jsonl").map(({ name }) =>
    Buffer.from(shape === "object" ? `${JSON.stringify(name)}:` : ""),
  );
  const labelEnds = new Int32Array(labels.length + 1);
  for (const [index, label] of labels.entries()) labelEnds[index + 1] = labelEnds[index] + label.length;
  const [opener, closer] = { object: ["{", "}\n"], tuple: ["[", "]\n"], single: ["", "\n"], none: ["", "null\n"] }[
    shape
  ];
  return { opener, closer, labels: viewOf(Buffer.concat([...labels, Buffer.alloc(SLACK)])), labelEnds };
}

/** Each cell is followed by a comma, and the last is taken back. */
export class JsonLinesWriter implements RecordWriter, CellWriter {
  private readonly out: ByteBuffer;
  private readonly ctx: WriteContext;
  private readonly layout: LineLayout;
  private column = 0;

  constructor(out: ByteBuffer, ctx: WriteContext, layout: LineLayout) {
    this.out = out;
    this.ctx = ctx;
    this.layout = layout;
  }

  write(key: unknown, value: unknown): void {
    const { out, layout } = this;
    const start = out.length;
    this.column = 0;
    this.ascii(layout.opener);
    try {
      this.ctx.key.write(this, key);
      this.ctx.value.write(this, value);
    } catch (error) {
      out.length = start;
      throw error;
    }
    if (out.length > start + layout.opener.length) out.length--;
    this.ascii(layout.closer);
  }

  null(): void {
    this.token("null");
  }

  missing(): void {
    if (this.layout.opener === "{") this.column++;
    else this.null();
  }

  string(value: string): void {
    const start = this.startCell(value.length + 2);
    if (value.length < NATIVE_LENGTH && this.simpleString(value, start)) return;
    this.json(JSON.stringify(value), start);
  }

  int(value: number): void {
    const start = this.startCell(LONGEST_INTEGER);
    const { bytes } = this.out;
    bytes[start] = MINUS;
    this.endCell(writeDigits(Math.abs(value), bytes, value < 0 ? start + 1 : start));
  }

  float(value: number): void {
    if (Number.isSafeInteger(value) && !Object.is(value, -0)) this.int(value);
    else this.token(stringifyNumber(value));
  }

  bigint(value: bigint): void {
    this.token(String(value));
  }

  boolean(value: boolean): void {
    this.token(value ? "true" : "false");
  }

  date(value: Date): void {
    const start = this.startCell(ISO_DATE_BYTES + 2);
    const { bytes } = this.out;
    if (!writeIsoDate(value, bytes, start + 1)) {
      this.json(JSON.stringify(value), start);
      return;
    }
    bytes[start] = QUOTE;
    bytes[start + ISO_DATE_BYTES + 1] = QUOTE;
    this.endCell(start + ISO_DATE_BYTES + 2);
  }

  bytes(value: Uint8Array): void {
    this.string(base64Of(value));
  }

  plain(value: Plain): void {
    this.json(stringifyPlain(value), this.startCell(0));
  }

  /** Writes the label, and makes room for `bytes` more and a comma. Returns where the value goes. */
  private startCell(bytes: number): number {
    const { out, layout } = this;
    const from = layout.labelEnds[this.column];
    const to = layout.labelEnds[++this.column];
    out.reserve(to - from + bytes + 1);
    copyRange(layout.labels, from, to, out.view, out.length);
    return out.length + to - from;
  }

  private endCell(end: number): void {
    this.out.bytes[end] = COMMA;
    this.out.length = end + 1;
  }

  private simpleString(value: string, start: number): boolean {
    const { bytes } = this.out;
    let at = start;
    bytes[at++] = QUOTE;
    for (let index = 0; index < value.length; index++) {
      const code = value.charCodeAt(index);
      if (code < SPACE || code > 0x7f || code === QUOTE || code === BACKSLASH) return false;
      bytes[at++] = code;
    }
    bytes[at] = QUOTE;
    this.endCell(at + 1);
    return true;
  }

  private json(text: string, start: number): void {
    const { out } = this;
    out.length = start;
    out.reserve(3 * text.length + 1);
    this.endCell(start + out.bytes.write(text, start));
  }

  private token(text: string): void {
    this.out.length = this.startCell(text.length);
    this.ascii(text);
    this.endCell(this.out.length);
  }

  private ascii(text: string): void {
    const { out } = this;
    out.reserve(text.length);
    const { bytes, length: start } = out;
    for (let index = 0; index < text.length; index++) bytes[start + index] = text.charCodeAt(index);
    out.length = start + text.length;
  }
}
