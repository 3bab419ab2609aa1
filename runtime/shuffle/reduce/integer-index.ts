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
    return this.has(key) ? this.heads[this.rankOf((key - this.least) | 0)] : 0;
  }

  has(key: number): boolean {
    return bitOf(this.words, key - this.least, this.span) === 1;
  }

  /** False if it has most integers of its span, and so most likely the keys of nearly all rows. */
  get isSelective(): boolean {
    return this.heads.length < 0.75 * this.span || this.span === 0;
  }

  judge(keys: Float64Array, count: number, verdicts: Uint8Array): void {
    const { words, least, span } = this;
    for (let at = 0; at < count; at++) verdicts[at] = bitOf(words, keys[at] - least, span);
  }

  /** The keys whose first entries pass a test. It cannot `find`. */
  subset(passes: (entry: number) => boolean): IntegerIndex {
    const subset = new IntegerIndex(this.least, this.span);
    for (let word = 0, rank = 0; word < this.words.length; word += 2) {
      for (let left = this.words[word]; left !== 0; left &= left - 1)
        if (passes(this.heads[rank++])) subset.words[word] |= left & -left;
    }
    subset.count();
    return subset;
  }

  private rankOf(offset: number): number {
    const word = (offset >> 5) << 1;
    return (this.words[word | 1] + bitsIn(this.words[word] & ~(-1 << offset))) | 0;
  }
}

function bitOf(words: Int32Array, offset: number, span: number): number {
  return offset >= 0 && offset < span ? (words[(offset >> 5) << 1] >> offset) & 1 : 0;
}

function bitsIn(word: number): number {
  const pairs = (word - ((word >>> 1) & 0x55555555)) | 0;
  const fours = (pairs & 0x33333333) + ((pairs >>> 2) & 0x33333333);
  return Math.imul((fours + (fours >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
}
