/** Finds the entries of a join's table by a key that is one integer, with no encoding and no hashing. */

/** A bit for each integer of a span, and for every 32 of them a count of the bits before. */
export class IntegerIndex {
  private readonly words: Int32Array;
  /** The first entry of each key, in the order of the keys. */
  private heads = new Int32Array(0);

  static bytesFor(span: number): number {
    return span / 4;
  }

  constructor(
    private readonly least: number,
    private readonly span: number,
  ) {
    this.words = new Int32Array(2 * Math.ceil(span / 32));
  }

  /** All keys are marked first, then counted, and then linked. */
  mark(key: number): void {
    const offset = key - this.least;
    this.words[(offset >> 5) << 1] |= 1 << offset;
  }

  count(): void {
    const { words } = this;
    let keys = 0;
    for (let word = 0; word < words.length; word += 2) {
      words[word + 1] = keys;
      keys += bitsIn(words[word]);
    }
    this.heads = new Int32Array(keys);
  }

  /** Makes `entry` the key's first, and returns the one that was. */
  link(key: number, entry: number): number {
    const rank = this.rankOf(key - this.least);
    const previous = this.heads[rank];
    this.heads[rank] = entry;
    return previous;
  }

  /** The key's first entry, or 0. */
  find(key: number): number {
    const offset = key - this.least;
    if (!(offset >= 0 && offset < this.span)) return 0;
    return (this.words[(offset >> 5) << 1] & (1 << offset)) === 0 ? 0 : this.heads[this.rankOf(offset | 0)];
  }

  private rankOf(offset: number): number {
    const word = (offset >> 5) << 1;
    return (this.words[word | 1] + bitsIn(this.words[word] & ~(-1 << offset))) | 0;
  }
}

function bitsIn(word: number): number {
  const pairs = (word - ((word >>> 1) & 0x55555555)) | 0;
  const fours = (pairs & 0x33333333) + ((pairs >>> 2) & 0x33333333);
  return Math.imul((fours + (fours >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
}
