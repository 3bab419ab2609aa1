import { offered } from "../../dsl/ascii-slices.js";
import { ByteBuffer, copyRange } from "./byte-buffer.js";
import { encodeWtf8 } from "./wtf8.js";

/** From this many characters, a native call beats a loop. */
const NATIVE_STRING_LENGTH = 40;
const TWO_TO_32 = 2 ** 32;
/** An integer's first byte is this plus its length in bytes, or for a negative one, this minus 1 minus its length. */
export const INT_ZERO = 0x80;
/** The length of a bigint that says "a four-byte length follows". */
export const LONG_BIGINT = 0x7f;
/** In keys, 0 ends a string, and the bytes 0 and 1 are written as this byte and then 1 or 2. */
export const ESCAPE = 1;

/**
 * Writes the shuffle's encoding. Callers have checked each value's type.
 *
 * Bytes sort as their values do, and none is a prefix of another, except after `string`, `blob` and `float`: keys use
 * `keyString`, `keyBlob` and `keyFloat`.
 */
export class BinaryWriter extends ByteBuffer {
  boolean(value: boolean): void {
    this.byte(value ? 1 : 0);
  }

  /** Which option of a union or an enum follows. */
  tag(index: number): void {
    if (index < 0xff) this.byte(index);
    else {
      this.byte(0xff);
      this.int(index);
    }
  }

  /** Comes before each item of a list. */
  item(): void {
    this.byte(1);
  }

  /** Comes after a list's last item. */
  end(): void {
    this.byte(0);
  }

  int(value: number): void {
    this.reserve(9);
    if (value >>> 0 !== value) {
      this.wideInt(value);
      return;
    }
    const size = (39 - Math.clz32(value)) >> 3;
    const at = this.length;
    this.bytes[at] = INT_ZERO + size;
    this.view.setInt32(at + 1, value << (32 - 8 * size));
    this.length = at + 1 + size;
  }

  bigint(value: bigint): void {
    const small = Number(value);
    if (Number.isSafeInteger(small)) {
      this.int(small);
      return;
    }
    const start = this.length;
    const digits = (value < 0n ? ~value : value).toString(16);
    const size = (digits.length + 1) >> 1;
    this.reserve(size + 5);
    this.bytes[this.length++] = INT_ZERO + Math.min(size, LONG_BIGINT);
    if (size >= LONG_BIGINT) this.length = this.bytes.writeUInt32BE(size, this.length);
    this.length += this.bytes.write(digits.padStart(2 * size, "0"), this.length, "hex");
    if (value < 0n) this.invert(start);
  }

  date(value: Date): void {
    this.int(value.getTime());
  }

  float(value: number): void {
    this.reserve(8);
    this.view.setFloat64(this.length, value, true);
    this.length += 8;
  }

  keyFloat(value: number): void {
    this.reserve(8);
    const start = this.length;
    this.view.setFloat64(start, value + 0); // -0 becomes 0
    this.length += 8;
    if (value < 0) this.invert(start);
    else this.bytes[start] |= 0x80;
  }

  /** A size, whose lowest bit says that the text is not ASCII, then the text. */
  string(value: string): void {
    const from = offered.startOf(value);
    if (from < 0) {
      this.encodeString(value);
      return;
    }
    this.size(2 * value.length);
    this.appendRange(offered.view, from, from + value.length);
  }

  keyString(value: string): void {
    this.reserve(value.length + 1);
    const from = offered.startOf(value);
    if (from < 0 || offered.holdsZeroOrOne) {
      this.encodeKeyString(value);
      return;
    }
    const { view, length: start } = this;
    copyRange(offered.view, from, (from + value.length) | 0, view, start);
    view.setUint8(start + value.length, 0);
    this.length = start + value.length + 1;
  }

  blob(value: Uint8Array): void {
    this.size(value.length);
    this.append(value);
  }

  keyBlob(value: Uint8Array): void {
    this.reserve(2 * value.length + 1);
    const start = this.length;
    this.append(value);
    this.escapeAndEnd(start);
  }

  /** Reverses the order of all that was written from `start`. */
  invert(start: number): void {
    const bytes = this.bytes;
    for (let at = start; at < this.length; at++) bytes[at] ^= 0xff;
  }

  /** Sorts the last items written, given where each starts, so that equal sets and maps give equal keys. */
  sortItems(starts: readonly number[]): void {
    if (starts.length < 2) return;
    const items = starts.map((start, index) =>
      Buffer.from(this.bytes.subarray(start, starts[index + 1] ?? this.length)),
    );
    this.length = starts[0];
    for (const item of items.sort(Buffer.compare)) this.append(item);
  }

  private encodeString(value: string): void {
    const count = value.length;
    const start = this.length;
    this.size(2 * count);
    if (this.ascii(value)) return;
    this.reserve(3 * count + 5);
    const textStart = start + 5;
    const textEnd = encodeWtf8(value, this.bytes, textStart);
    this.length = start;
    this.size(2 * (textEnd - textStart) + 1);
    this.bytes.copyWithin(this.length, textStart, textEnd);
    this.length += textEnd - textStart;
  }

  private encodeKeyString(value: string): void {
    const count = value.length;
    const bytes = this.bytes;
    let at = this.length;
    for (let index = 0; index < count; index++) {
      const code = value.charCodeAt(index);
      if (code > 0x7f || code <= ESCAPE) {
        this.otherKeyString(value);
        return;
      }
      bytes[at++] = code;
    }
    bytes[at] = 0;
    this.length = at + 1;
  }

  /** Seven bits a byte, lowest first. */
  private size(value: number): void {
    this.reserve(5);
    let rest = value;
    for (; rest > 0x7f; rest >>>= 7) this.bytes[this.length++] = rest | 0x80;
    this.bytes[this.length++] = rest;
  }

  /** Writes the text and returns true if it is all ASCII. */
  private ascii(value: string): boolean {
    const count = value.length;
    this.reserve(count + 4);
    const bytes = this.bytes;
    const start = this.length;
    if (count >= NATIVE_STRING_LENGTH) {
      // With room for one more character of any width, only ASCII takes exactly `count` bytes.
      if (bytes.write(value, start, count + 4) !== count) return false;
    } else {
      let seen = 0;
      for (let index = 0; index < count; index++) {
        const code = value.charCodeAt(index);
        seen |= code;
        bytes[start + index] = code;
      }
      if (seen > 0x7f) return false;
    }
    this.length = start + count;
    return true;
  }

  private otherKeyString(value: string): void {
    this.reserve(3 * value.length + 1);
    const start = this.length;
    this.length = encodeWtf8(value, this.bytes, start);
    this.escapeAndEnd(start);
  }

  /** The caller has reserved room for the escapes. */
  private escapeAndEnd(start: number): void {
    const bytes = this.bytes;
    const end = this.length;
    let escapes = 0;
    for (let at = start; at < end; at++) if (bytes[at] <= ESCAPE) escapes++;
    bytes[end + escapes] = 0;
    this.length = end + escapes + 1;
    for (let at = end - 1; escapes > 0; at--) {
      const byte = bytes[at];
      bytes[at + escapes] = byte > ESCAPE ? byte : byte + 1;
      if (byte <= ESCAPE) bytes[at + --escapes] = ESCAPE;
    }
  }

  /** A negative integer is the inverse of its complement's bytes. */
  private wideInt(value: number): void {
    const flip = value < 0 ? -1 : 0;
    const magnitude = value < 0 ? -1 - value : value;
    const high = (magnitude / TWO_TO_32) >>> 0;
    const low = magnitude >>> 0;
    const first = high === 0 ? low : high;
    const firstSize = (39 - Math.clz32(first)) >> 3;
    const size = high === 0 ? firstSize : firstSize + 4;
    const at = this.length;
    this.bytes[at] = (INT_ZERO + size) ^ flip;
    this.view.setInt32(at + 1, (first << (32 - 8 * firstSize)) ^ flip);
    if (high !== 0) this.view.setInt32(at + 1 + firstSize, low ^ flip);
    this.length = at + 1 + size;
  }
}
