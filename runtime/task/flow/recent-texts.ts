import type { ByteBuffer } from "../../codec/index.js";
import { commonBytes, hashKey } from "../../shuffle/index.js";

const SLOTS = 1 << 14;
/** A longer text is unlikely to come again. */
const MAX_SHARED_BYTES = 32;

/** Makes strings of the ASCII ranges of a join's table. Names and labels repeat, and are made once. */
export class RecentTexts {
  private readonly starts = new Int32Array(SLOTS);
  private readonly texts: string[] = new Array(SLOTS).fill("");

  /** The buffer's contents must not change. */
  constructor(private readonly buffer: ByteBuffer) {}

  textAt(start: number, end: number): string {
    const { view, bytes } = this.buffer;
    const size = end - start;
    if (size > MAX_SHARED_BYTES) return bytes.toString("latin1", start, end);
    const slot = hashKey(view, start, end) & (SLOTS - 1);
    if (this.texts[slot].length !== size || commonBytes(view, start, view, this.starts[slot], size) !== size) {
      this.starts[slot] = start;
      this.texts[slot] = bytes.toString("latin1", start, end);
    }
    return this.texts[slot];
  }
}
