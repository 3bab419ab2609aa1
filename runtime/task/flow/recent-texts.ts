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

  /** The buffer's contents must not change. */
  constructor(private readonly buffer: ByteBuffer) {}

  textAt(start: number, end: number): string {
    const { view, bytes } = this.buffer;
    const size = end - start;
    if (size > MAX_SHARED_BYTES) return bytes.toString("latin1", start, end);
    const slot = hashKey(view, start, end) & (SLOTS - 1);
    if (
      this.texts[slot].length !== size ||
      commonBytes(view, start, this.copies, slot * MAX_SHARED_BYTES, size) !== size
    ) {
      copyRange(view, start, end, this.copies, slot * MAX_SHARED_BYTES);
      this.texts[slot] = bytes.toString("latin1", start, end);
    }
    return this.texts[slot];
  }
}
