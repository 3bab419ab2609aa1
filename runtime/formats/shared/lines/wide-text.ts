import { transcode } from "node:buffer";
import { sliceOf } from "../../../../dsl/ascii-slices.js";
import { viewOf } from "../../../codec/index.js";

/**
 * A block of valid UTF-8, decoded at once. Where most text is not ASCII, slicing this is several times as fast as
 * decoding each cell. Slices should be taken roughly in order, as each counts characters from the last.
 */
export class WideText {
  private readonly view: DataView;
  private readonly text: string;
  /** One place, as an index into `bytes` and into `text`. */
  private byte = 0;
  private unit = 0;

  constructor(
    private readonly bytes: Buffer,
    length: number,
  ) {
    this.view = viewOf(bytes);
    this.text = transcode(bytes.subarray(0, length), "utf8", "utf16le").toString("utf16le");
  }

  slice(start: number, end: number): string {
    const { byte } = this;
    const first = start >= byte ? this.unit + this.unitsIn(byte, start) : this.unit - this.unitsIn(start, byte);
    this.byte = end;
    this.unit = first + this.unitsIn(start, end);
    return sliceOf(this.text, first, this.unit);
  }

  /** A byte that continues a character adds no UTF-16 unit, and one that starts four bytes adds two. */
  private unitsIn(start: number, end: number): number {
    const { bytes, view } = this;
    let units = end - start;
    let at = start;
    for (; at + 4 <= end; at += 4) {
      const word = view.getInt32(at, true);
      units += countHighBits(word & (word << 1) & (word << 2) & (word << 3)) - countHighBits(word & ~(word << 1));
    }
    for (; at < end; at++) units += ((bytes[at] + 0x10) >> 8) - ((((bytes[at] >> 6) ^ 0b10) - 1) >>> 31);
    return units;
  }
}

function countHighBits(word: number): number {
  return Math.imul((word >>> 7) & 0x01010101, 0x01010101) >>> 24;
}
