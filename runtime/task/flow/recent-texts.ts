import { ByteBuffer, copyRange } from "../../codec/index.js";
import { commonBytes, hashKey } from "../../shuffle/index.js";

const SLOTS = 1 << 13;
/** A longer text is unlikely to come again. */
const MAX_SHARED_BYTES = 32;

/** Makes strings of the ASCII ranges of a join's table. Names and labels repeat, and are made once. */
export class RecentTexts {
  /** A copy of each text's bytes, which is nearer at hand than the table. */
  private readonly copies = new ByteBuffer(SLOTS * MAX_SHARED_BYTES).view;
  private readonly texts: string[] = new Array(SLOTS).fill("");
  /** For each size of text, its misses less its hits. Texts that seldom repeat are not worth looking for, or keeping. */
  private readonly debts = new Int32Array(MAX_SHARED_BYTES + 1);

  /** The buffer's contents must not change. */
  constructor(private readonly buffer: ByteBuffer) {}

  textAt(start: number, end: number): string {
    const { view, bytes } = this.buffer;
    const size = end - start;
    if (size > MAX_SHARED_BYTES || this.debts[size] > SLOTS) return textOf(bytes, start, size);
    const slot = hashKey(view, start, end) & (SLOTS - 1);
    const known = this.texts[slot];
    const isHit =
      known.length === size && commonBytes(view, start, this.copies, slot * MAX_SHARED_BYTES, size) === size;
    this.debts[size] = Math.max(0, this.debts[size] + (isHit ? -1 : 1));
    if (isHit) return known;
    copyRange(view, start, end, this.copies, slot * MAX_SHARED_BYTES);
    this.texts[slot] = textOf(bytes, start, size);
    return this.texts[slot];
  }
}

/** A native call costs more than making a short text of 16 bytes, which a `ByteBuffer` always has room for. */
function textOf(bytes: Buffer, at: number, size: number): string {
  if (size > 16) return bytes.toString("latin1", at, at + size);
  // biome-ignore format: four bytes a line
  return String.fromCharCode(
    bytes[at], bytes[at + 1], bytes[at + 2], bytes[at + 3],
    bytes[at + 4], bytes[at + 5], bytes[at + 6], bytes[at + 7],
    bytes[at + 8], bytes[at + 9], bytes[at + 10], bytes[at + 11],
    bytes[at + 12], bytes[at + 13], bytes[at + 14], bytes[at + 15],
  ).slice(0, size);
}
