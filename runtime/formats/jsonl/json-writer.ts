import {
  type ByteBuffer,
  base64Of,
  ISO_DATE_BYTES,
  MAX_NESTING,
  type Plain,
  stringifyNumber,
  tooDeeplyNested,
  writeIsoDate,
} from "../../codec/index.js";
import { writeDigits, writeScaled, writeThousandths } from "../shared/text-cells/digits.js";
import {
  BACKSLASH,
  CLOSE_BRACE,
  CLOSE_BRACKET,
  COLON,
  COMMA,
  MINUS,
  OPEN_BRACE,
  OPEN_BRACKET,
  QUOTE,
  SPACE,
} from "./skip.js";

const LONGEST_NUMBER = 20;
/** From this many characters, native calls beat a loop. */
const NATIVE_LENGTH = 96;

/** Appends the JSON that `stringifyPlain` gives, without making a string of it. A comma follows each value. */
export class JsonWriter {
  constructor(private readonly out: ByteBuffer) {}

  string(value: string): void {
    if (value.length >= NATIVE_LENGTH || !this.simpleString(value)) this.json(JSON.stringify(value));
  }

  int(value: number): void {
    const start = this.sign(value);
    this.end(writeDigits(Math.abs(value), this.out.bytes, start));
  }

  float(value: number): void {
    const thousandths = Math.round(Math.abs(value) * 1000);
    if (Number.isSafeInteger(value) && !Object.is(value, -0)) this.int(value);
    else if (thousandths / 1000 === Math.abs(value) && thousandths > 0 && thousandths < 1e15) {
      const start = this.sign(value);
      this.end(writeThousandths(thousandths, this.out.bytes, start));
    } else this.token(stringifyNumber(value));
  }

  decimal(scaled: number, places: number): void {
    const start = this.sign(scaled);
    this.end(writeScaled(Math.abs(scaled), places, this.out.bytes, start));
  }

  date(value: Date): void {
    const { out } = this;
    out.reserve(ISO_DATE_BYTES + 3);
    if (!writeIsoDate(value, out.bytes, out.length + 1)) {
      this.json(JSON.stringify(value));
      return;
    }
    out.bytes[out.length] = QUOTE;
    out.bytes[out.length + ISO_DATE_BYTES + 1] = QUOTE;
    this.end(out.length + ISO_DATE_BYTES + 2);
  }

  /** A value that lies inside `depth` arrays and objects. */
  plain(value: Plain, depth: number): void {
    if (typeof value === "string") this.string(value);
    else if (typeof value === "number") this.float(value);
    else if (typeof value !== "object" || value === null) this.token(String(value ?? null));
    else if (Array.isArray(value)) this.array(value, depth + 1);
    else if (value instanceof Date) this.date(value);
    else if (value instanceof Uint8Array) this.string(base64Of(value));
    else this.object(value as Record<string, Plain>, depth + 1);
  }

  /** ASCII that needs no quotes. */
  token(text: string): void {
    const { out } = this;
    out.reserve(text.length + 1);
    const { bytes, length: start } = out;
    for (let index = 0; index < text.length; index++) bytes[start + index] = text.charCodeAt(index);
    this.end(start + text.length);
  }

  /** Ends an array or object, in place of the comma after its last value. */
  close(closer: number): void {
    const { out } = this;
    out.reserve(2);
    const at = out.bytes[out.length - 1] === COMMA ? out.length - 1 : out.length;
    out.bytes[at] = closer;
    this.end(at + 1);
  }

  /** Puts another byte in place of the last comma. */
  follow(byte: number): void {
    this.out.bytes[this.out.length - 1] = byte;
  }

  private array(items: readonly Plain[], depth: number): void {
    if (depth > MAX_NESTING) throw tooDeeplyNested();
    this.out.byte(OPEN_BRACKET);
    for (const item of items) this.plain(item, depth);
    this.close(CLOSE_BRACKET);
  }

  private object(members: Record<string, Plain>, depth: number): void {
    if (depth > MAX_NESTING) throw tooDeeplyNested();
    this.out.byte(OPEN_BRACE);
    for (const name in members) {
      this.string(name);
      this.follow(COLON);
      this.plain(members[name], depth);
    }
    this.close(CLOSE_BRACE);
  }

  private simpleString(value: string): boolean {
    this.out.reserve(value.length + 3);
    const { bytes } = this.out;
    let at = this.out.length;
    bytes[at++] = QUOTE;
    for (let index = 0; index < value.length; index++) {
      const code = value.charCodeAt(index);
      if (code < SPACE || code > 0x7f || code === QUOTE || code === BACKSLASH) return false;
      bytes[at++] = code;
    }
    bytes[at] = QUOTE;
    this.end(at + 1);
    return true;
  }

  private json(text: string): void {
    const { out } = this;
    out.reserve(3 * text.length + 1);
    this.end(out.length + out.bytes.write(text, out.length));
  }

  /** Makes room for a number, and returns where its digits go. */
  private sign(value: number): number {
    const { out } = this;
    out.reserve(LONGEST_NUMBER);
    out.bytes[out.length] = MINUS;
    return value < 0 ? out.length + 1 : out.length;
  }

  private end(at: number): void {
    this.out.bytes[at] = COMMA;
    this.out.length = at + 1;
  }
}
