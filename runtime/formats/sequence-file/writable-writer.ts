import { BadRecordError } from "../../base/index.js";
import { ByteBuffer } from "../../codec/index.js";
import { classNameOf, FIRST_MAP_CLASS_ID, type Layout, MAP_CLASSES } from "./layout.js";

const TWO_TO_32 = 2 ** 32;
/** Below this many characters, a loop beats a native call. */
const SHORT_TEXT = 40;
const MAX_UTF_BYTES = 0xffff;

/** Java's `DataOutput` and Hadoop's Writables. Values are plain, and have been checked against their schemas. */
export class WritableWriter extends ByteBuffer {
  write(layout: Layout, value: unknown): void {
    const { kind } = layout;
    if (kind === "text") this.text(value as string);
    else if (kind === "int") this.int(value as number);
    else if (kind === "long") this.long(value as number | bigint);
    else if (kind === "vint" || kind === "vlong") this.vlong(value as number | bigint);
    else if (kind === "null") return;
    else if (kind === "bytes") {
      this.int((value as Uint8Array).length);
      this.append(value as Uint8Array);
    } else if (kind === "boolean" || kind === "byte") this.byte(Number(value));
    else if (kind === "utf") this.utf(value as string);
    else if (kind === "date") this.long((value as Date).getTime());
    else if (kind === "short" || kind === "float" || kind === "double") this.number(kind, value as number);
    else this.composite(layout, value);
  }

  int(value: number): void {
    this.reserve(4);
    this.view.setInt32(this.length, value);
    this.length += 4;
  }

  /** `WritableUtils.writeVLong`. */
  vlong(value: number | bigint): void {
    if (value >= -112 && value <= 127) {
      this.byte(Number(value));
      return;
    }
    const negative = value < 0;
    const magnitude = !negative ? value : typeof value === "bigint" ? ~value : -value - 1;
    const first = this.length;
    this.byte(0);
    this.long(magnitude);
    let start = first + 1;
    while (this.bytes[start] === 0) start++;
    const count = this.length - start;
    this.bytes[first] = (negative ? -120 : -112) - count;
    for (let at = 0; at < count; at++) this.bytes[first + 1 + at] = this.bytes[start + at];
    this.length = first + 1 + count;
  }

  text(value: string): void {
    if (value.length < SHORT_TEXT && this.shortAscii(value)) return;
    const length = Buffer.byteLength(value);
    if (length !== value.length && !value.isWellFormed()) {
      throw new BadRecordError("a string holds half of a surrogate pair, which UTF-8 cannot spell");
    }
    this.vlong(length);
    this.reserve(length);
    this.length += this.bytes.write(value, this.length);
  }

  private shortAscii(value: string): boolean {
    this.reserve(1 + value.length);
    const { bytes, length } = this;
    let seen = 0;
    for (let at = 0; at < value.length; at++) {
      const code = value.charCodeAt(at);
      seen |= code;
      bytes[length + 1 + at] = code;
    }
    if (seen > 0x7f) return false;
    bytes[length] = value.length;
    this.length += 1 + value.length;
    return true;
  }

  private long(value: number | bigint): void {
    if (typeof value === "number") {
      this.int(Math.floor(value / TWO_TO_32));
      this.int(value | 0);
      return;
    }
    if (BigInt.asIntN(64, value) !== value) throw new BadRecordError(`${value} does not fit in a LongWritable`);
    this.reserve(8);
    this.view.setBigInt64(this.length, value);
    this.length += 8;
  }

  private number(kind: "short" | "float" | "double", value: number): void {
    this.reserve(8);
    if (kind === "double") this.view.setFloat64(this.length, value);
    else if (kind === "float") this.view.setFloat32(this.length, value);
    else this.view.setInt16(this.length, value);
    this.length += kind === "double" ? 8 : kind === "float" ? 4 : 2;
  }

  /** Java's modified UTF-8. */
  private utf(value: string): void {
    const start = this.length;
    this.number("short", 0);
    for (let at = 0; at < value.length; at++) {
      const unit = value.charCodeAt(at);
      const ascii = unit > 0 && unit < 0x80;
      if (unit >= 0x800) this.byte(0xe0 | (unit >> 12));
      if (!ascii) this.byte(unit >= 0x800 ? 0x80 | ((unit >> 6) & 0x3f) : 0xc0 | (unit >> 6));
      this.byte(ascii ? unit : 0x80 | (unit & 0x3f));
    }
    const length = this.length - start - 2;
    if (length > MAX_UTF_BYTES) throw new BadRecordError(`w.utf holds at most ${MAX_UTF_BYTES} bytes, not ${length}`);
    this.view.setUint16(start, length);
  }

  private composite(layout: Layout, value: unknown): void {
    if (layout.kind === "array") {
      this.int((value as unknown[]).length);
      for (const item of value as unknown[]) this.write(layout.item, item);
    } else if (layout.kind === "map") {
      this.map(layout.key, layout.value, Array.isArray(value) ? value : Object.entries(value as object));
    } else if ("parts" in layout) {
      const parts = value as Record<string, unknown>;
      for (const [at, part] of layout.parts.entries())
        this.write(part, parts["names" in layout ? layout.names[at] : at]);
    }
  }

  private map(key: Layout, value: Layout, entries: [unknown, unknown][]): void {
    const classes = [key, value].map((layout) => classNameOf(layout) as string);
    const named = [...new Set(classes)].filter((className) => !MAP_CLASSES.includes(className));
    const [keyId, valueId] = classes.map((className) =>
      named.includes(className) ? named.indexOf(className) + 1 : MAP_CLASSES.indexOf(className) + FIRST_MAP_CLASS_ID,
    );
    this.byte(named.length);
    for (const [index, className] of named.entries()) {
      this.byte(index + 1);
      this.utf(className);
    }
    this.int(entries.length);
    for (const [entryKey, entryValue] of entries) {
      this.byte(keyId);
      // A record's keys arrive as strings even where its schema says that they are numbers.
      this.write(key, typeof entryKey === "string" && key.kind !== "text" && key.kind !== "utf" ? +entryKey : entryKey);
      this.byte(valueId);
      this.write(value, entryValue);
    }
  }
}
