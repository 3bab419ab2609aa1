import { BadRecordError } from "../../base/index.js";
import { ByteBuffer } from "../../codec/index.js";
import type { Depth } from "./decode-page.js";
import type { SchemaElement } from "./library.js";

/** From this many characters, a native call beats a loop. */
const NATIVE_LENGTH = 32;
const TWO_TO_32 = 2 ** 32;
const FIRST_BYTES = 32;
/** The one fixed length that is written: a wide decimal's. */
export const INT128_BYTES = 16;

/** One physical column of the row group being written: its levels, and its values in Parquet's plain encoding. */
export class LeafWriter {
  /** A boolean takes a byte here. */
  readonly values = new ByteBuffer(FIRST_BYTES);
  readonly definitions = new ByteBuffer(FIRST_BYTES);
  readonly repetitions = new ByteBuffer(FIRST_BYTES);
  private valuesKept = 0;
  private definitionsKept = 0;
  private repetitionsKept = 0;

  constructor(
    readonly path: readonly string[],
    readonly element: SchemaElement,
    readonly depth: Depth,
  ) {}

  /** Comes before each value, and alone for a null. */
  levels(definition: number, repetition: number): void {
    if (this.depth.definition === 0) return;
    this.definitions.byte(definition);
    if (this.depth.repetition > 0) this.repetitions.byte(repetition);
  }

  int32(value: number): void {
    const { values } = this;
    values.reserve(4);
    values.view.setInt32(values.length, value, true);
    values.length += 4;
  }

  int64(value: number): void {
    const { values } = this;
    values.reserve(8);
    values.view.setInt32(values.length, value, true);
    values.view.setInt32(values.length + 4, Math.floor(value / TWO_TO_32), true);
    values.length += 8;
  }

  bigint(value: bigint, unsigned: boolean): void {
    if (!unsigned && BigInt.asIntN(64, value) !== value) {
      throw this.refuse(
        `${value} does not fit Parquet's 64 bits. Declare the field as z.string(), and write its digits`,
      );
    }
    const { values } = this;
    values.reserve(8);
    values.view.setBigInt64(values.length, value, true);
    values.length += 8;
  }

  /** Big-endian, unlike the others. */
  int128(value: bigint): void {
    const { values } = this;
    values.reserve(INT128_BYTES);
    values.view.setBigInt64(values.length, value >> 64n);
    values.view.setBigInt64(values.length + 8, value);
    values.length += INT128_BYTES;
  }

  double(value: number): void {
    const { values } = this;
    values.reserve(8);
    values.view.setFloat64(values.length, value, true);
    values.length += 8;
  }

  bytes(value: Uint8Array): void {
    this.int32(value.length);
    this.values.append(value);
  }

  text(value: string): void {
    const { values } = this;
    values.reserve(4 + 3 * value.length);
    const start = values.length + 4;
    let length = value.length;
    if (length >= NATIVE_LENGTH || !copyAscii(value, values.bytes, start)) length = values.bytes.write(value, start);
    if (length !== value.length && !value.isWellFormed()) {
      throw this.refuse("holds half of a surrogate pair, which UTF-8 cannot. Use to.jsonl");
    }
    values.view.setInt32(start - 4, length, true);
    values.length = start + length;
  }

  /** Keeps the row just written, and returns the bytes now held. */
  keepRow(): number {
    this.valuesKept = this.values.length;
    this.definitionsKept = this.definitions.length;
    this.repetitionsKept = this.repetitions.length;
    return this.valuesKept + this.definitionsKept + this.repetitionsKept;
  }

  dropRow(): void {
    this.values.length = this.valuesKept;
    this.definitions.length = this.definitionsKept;
    this.repetitions.length = this.repetitionsKept;
  }

  get buffers(): ByteBuffer[] {
    return [this.values, this.definitions, this.repetitions];
  }

  clear(): void {
    for (const buffer of this.buffers) buffer.length = 0;
    this.keepRow();
  }

  private refuse(problem: string): BadRecordError {
    return new BadRecordError(`field "${this.path.join(".")}": ${problem}`);
  }
}

function copyAscii(text: string, bytes: Uint8Array, start: number): boolean {
  let seen = 0;
  for (let index = 0; index < text.length; index++) {
    const code = text.charCodeAt(index);
    seen |= code;
    bytes[start + index] = code;
  }
  return seen < 0x80;
}
