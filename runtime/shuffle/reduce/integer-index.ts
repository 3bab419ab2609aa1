/** Finds the entries of a join's table by a key that is one integer, with no encoding and no hashing. */
import type { JoinTable } from "./join-table.js";

/** An index takes no more than this, nor more than its table. */
const MAX_INDEX_BYTES = 16 * 2 ** 20;
export const ASK_THE_TABLE = -1;

export class IntegerIndex {
  private readonly least: number;
  private readonly span: number;
  /** An entry for each integer of the span, or else only a bit that says whether the table has it. */
  private readonly entries: Int32Array | undefined;
  private readonly bits: Int32Array | undefined;

  /** `keyOf` gives null for an entry that matches nothing. */
  constructor(table: JoinTable, keyOf: (entry: number) => number | null) {
    let [least, most] = [Number.POSITIVE_INFINITY, Number.NEGATIVE_INFINITY];
    const eachKey = (take: (key: number, entry: number) => void): void =>
      table.eachKey((entry) => {
        const key = keyOf(entry);
        if (key !== null) take(key, entry);
      });
    eachKey((key) => {
      least = Math.min(least, key);
      most = Math.max(most, key);
    });
    const span = Math.max(0, most - least + 1);
    const room = Math.min(MAX_INDEX_BYTES, table.bytes);
    const entries = 4 * span <= room ? new Int32Array(span) : undefined;
    const bits = !entries && span / 8 <= room ? new Int32Array(Math.ceil(span / 32)) : undefined;
    if (entries || bits) {
      eachKey((key, entry) => {
        if (entries) entries[key - least] = entry;
        else if (bits) bits[(key - least) >> 5] |= 1 << (key - least);
      });
    }
    [this.least, this.span, this.entries, this.bits] = [least, span, entries, bits];
  }

  /** The key's first entry, 0 if it has none, or `ASK_THE_TABLE`. */
  find(key: number): number {
    const offset = key - this.least;
    if (!(offset >= 0 && offset < this.span)) return 0;
    if (this.entries !== undefined) return this.entries[offset | 0];
    return this.bits === undefined || (this.bits[offset >> 5] & (1 << offset)) !== 0 ? ASK_THE_TABLE : 0;
  }
}
