import { BadRecordError } from "../../base/index.js";
import { ByteBuffer } from "../../codec/index.js";
import type { Depth } from "./decode-page.js";
import type { SchemaElement } from "./library.js";

const FIRST_BYTES = 32;
const NO_NUMBERS = new Float64Array(0);
/** Strings are joined and then encoded in one native call, which costs a quarter of encoding each. */
const JOINED_TEXTS = 128;
const JOINED_LENGTH = 8192;
/** About what a string that waits to be encoded costs the heap. */
const WAITING_TEXT_BYTES = 64;
/** The one fixed length that is written: a wide decimal's. */
export const INT128_BYTES = 16;

/** A column's values that are not null. */
export interface LeafValues {
  readonly count: number;
  /** The values, or if there is `data`, where each ends in it. */
  readonly numbers: Float64Array;
  /** The bytes of values that are no numbers, end to end. */
  readonly data: ByteBuffer | undefined;
}

/** One physical column of the row group being written: its levels and its values. */
export class LeafWriter {
  readonly definitions = new ByteBuffer(FIRST_BYTES);
  readonly repetitions = new ByteBuffer(FIRST_BYTES);
  private numbers = NO_NUMBERS;
  private count = 0;
  private readonly data = new ByteBuffer(FIRST_BYTES);
  /** Where the last value ends. For the texts that wait in `joined`, a UTF-16 unit counts as a byte. */
  private end = 0;
  private joined = "";
  private waiting = 0;
  private valuesKept = 0;
  private levelsKept = 0;
  private readonly highest: number;
  readonly type: SchemaElement["type"];

  constructor(
    readonly path: readonly string[],
    readonly element: SchemaElement,
    readonly depth: Depth,
    private readonly holdsNumbers: boolean,
  ) {
    this.highest = depth.definition;
    this.type = element.type;
  }

  /** Comes before each value. */
  present(repetition: number): this {
    if (this.highest > 0) this.levels(this.highest, repetition);
    return this;
  }

  /** Alone, marks a null or an empty list. */
  levels(definition: number, repetition: number): void {
    this.definitions.byte(definition);
    if (this.depth.repetition > 0) this.repetitions.byte(repetition);
  }

  number(value: number): void {
    if (this.count === this.numbers.length) this.grow();
    this.numbers[this.count++] = value;
  }

  text(value: string): void {
    if (!value.isWellFormed()) throw this.refuse("holds half of a surrogate pair, which UTF-8 cannot. Use to.jsonl");
    this.joined += value;
    this.end += value.length;
    this.number(this.end);
    if (++this.waiting === JOINED_TEXTS || this.joined.length > JOINED_LENGTH) this.encodeTexts();
  }

  bytes(value: Uint8Array): void {
    this.data.append(value);
    this.endValue(0);
  }

  bigint(value: bigint): void {
    if (this.element.converted_type !== "UINT_64" && BigInt.asIntN(64, value) !== value) {
      throw this.refuse(
        `${value} does not fit Parquet's 64 bits. Declare the field as z.string(), and write its digits`,
      );
    }
    const { data } = this;
    data.reserve(8);
    data.view.setBigInt64(data.length, value, true);
    this.endValue(8);
  }

  /** Big-endian, unlike the others. */
  int128(value: bigint): void {
    const { data } = this;
    data.reserve(INT128_BYTES);
    data.view.setBigInt64(data.length, value >> 64n);
    data.view.setBigInt64(data.length + 8, value);
    this.endValue(INT128_BYTES);
  }

  /** Keeps the row just written, and returns the bytes now in use. */
  keepRow(): number {
    this.valuesKept = this.count;
    this.levelsKept = this.definitions.length;
    return 8 * this.valuesKept + this.end + this.levelsKept;
  }

  dropRow(): void {
    this.encodeTexts();
    this.count = this.valuesKept;
    this.end = this.holdsNumbers || this.count === 0 ? 0 : this.numbers[this.count - 1];
    this.data.length = this.end;
    this.definitions.length = this.levelsKept;
    if (this.depth.repetition > 0) this.repetitions.length = this.levelsKept;
  }

  values(): LeafValues {
    this.encodeTexts();
    return { count: this.count, numbers: this.numbers, data: this.holdsNumbers ? undefined : this.data };
  }

  heldBytes(): number {
    const buffers = this.data.bytes.length + this.definitions.bytes.length + this.repetitions.bytes.length;
    return this.numbers.byteLength + buffers + this.joined.length + WAITING_TEXT_BYTES * this.waiting;
  }

  clear(): void {
    this.valuesKept = 0;
    this.levelsKept = 0;
    this.dropRow();
  }

  /** Gives back the memory of a leaf that is clear. */
  release(): void {
    this.numbers = NO_NUMBERS;
    for (const buffer of [this.data, this.definitions, this.repetitions]) buffer.release();
  }

  private endValue(moreBytes: number): void {
    this.data.length += moreBytes;
    this.end = this.data.length;
    this.number(this.end);
  }

  private grow(): void {
    const numbers = new Float64Array(Math.max(FIRST_BYTES / 8, 2 * this.count));
    numbers.set(this.numbers);
    this.numbers = numbers;
  }

  private encodeTexts(): void {
    const { data, joined } = this;
    data.reserve(joined.length > 2 * JOINED_LENGTH ? Buffer.byteLength(joined) : 3 * joined.length);
    const start = data.length;
    data.length += data.bytes.write(joined, start);
    if (data.length !== this.end)
      unitsToBytes(this.numbers.subarray(this.count - this.waiting, this.count), data, start);
    this.end = data.length;
    this.joined = "";
    this.waiting = 0;
  }

  private refuse(problem: string): BadRecordError {
    return new BadRecordError(`field "${this.path.join(".")}": ${problem}`);
  }
}

/** Corrects the ends of texts that were counted in UTF-16 units from `start`, now that their UTF-8 is there. */
function unitsToBytes(ends: Float64Array, { bytes }: ByteBuffer, start: number): void {
  for (let index = 0, unit = start, at = start; index < ends.length; index++) {
    for (const end = ends[index]; unit < end; ) {
      const lead = bytes[at];
      at += lead < 0x80 ? 1 : lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
      unit += lead < 0xf0 ? 1 : 2;
    }
    ends[index] = at;
  }
}
