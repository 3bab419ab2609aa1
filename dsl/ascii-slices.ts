/** The last slice of each length, modulo this, is remembered. */
const SLOTS = 32;
const NO_TEXTS: readonly string[] = Array.from({ length: SLOTS }, () => "");
const NO_STARTS: readonly number[] = Array.from({ length: SLOTS }, () => -1);
/** A longer series is not remembered. A power of two. */
export const MAX_SERIES = 4096;
/** The runtime sets `copies` once the heap has grown: see `sliceOf`. */
export const slicing = { copies: false };

/**
 * A part of a block's text. V8 makes it a view, which is fast, but keeps the whole block alive for as long as a job
 * keeps the part. Joining two strings and slicing the result forces a copy.
 */
export function sliceOf(text: string, start: number, end: number): string {
  return slicing.copies ? ` ${text.slice(start, end)}`.slice(1) : text.slice(start, end);
}

const seriesStarts = new Int32Array(MAX_SERIES);

/**
 * Makes strings of a block's ASCII ranges, and remembers where the latest ones came from.
 *
 * Most strings that a job emits are strings that it was handed. Finding one here lets a writer copy its bytes, sixteen
 * at a time, where it would otherwise encode each character, and lets `words` scan bytes in place of characters.
 */
export class AsciiSlices {
  /** Whether the block has a byte that a key would have to escape. */
  readonly holdsZeroOrOne: boolean;
  // New for each block: storing a young string in an old array would cost the garbage collector a note.
  private readonly texts = NO_TEXTS.slice();
  private readonly starts = NO_STARTS.slice();
  /** The latest series, and which of its texts is expected next. */
  private series = NO_TEXTS;
  private seriesLength = 0;
  private expected = 0;

  /** `text` is the bytes of `view` from `base` on, as latin1. */
  constructor(
    readonly view: DataView,
    private readonly text: string,
    private readonly base: number,
  ) {
    this.holdsZeroOrOne = text.includes("\x00") || text.includes("\x01");
  }

  /** The range must be ASCII. */
  slice(start: number, end: number): string {
    const slice = sliceOf(this.text, start - this.base, end - this.base);
    const slot = (end - start) & (SLOTS - 1);
    this.texts[slot] = slice;
    this.starts[slot] = start;
    return slice;
  }

  /** Forgets the latest series. The caller notes in the result where each text of the next one starts in `view`. */
  beginSeries(): Int32Array {
    this.seriesLength = 0;
    return seriesStarts;
  }

  /** Remembers texts that are likely to be asked about in their order, such as the words of a line. */
  endSeries(texts: readonly string[]): void {
    if (texts.length >= MAX_SERIES) return;
    // A copy, since the job may change the array.
    this.series = texts.slice();
    this.seriesLength = texts.length;
    this.expected = 0;
  }

  /** Where a text's bytes are in `view`, or -1 if that is not known. */
  startOf(text: string): number {
    const { expected } = this;
    if (expected < this.seriesLength && this.series[expected] === text) return seriesStarts[this.expected++];
    const slot = text.length & (SLOTS - 1);
    return this.texts[slot] === text ? this.starts[slot] : -1;
  }

  /** Lets writers copy from this block. `withdraw` must be called before its bytes change. */
  offer(): this {
    this.seriesLength = 0;
    offered = this;
    return this;
  }

  withdraw(): void {
    if (offered === this) offered = NOTHING_OFFERED;
  }
}

const NOTHING_OFFERED = new AsciiSlices(new DataView(new ArrayBuffer(0)), "", 0);

/** The block that is being read. */
export let offered: AsciiSlices = NOTHING_OFFERED;

/** For a reader that has no block yet. */
export const NO_SLICES = new AsciiSlices(NOTHING_OFFERED.view, "", 0);

/** For two little-endian words in which only the bytes' high bits may be set: those eight bits, side by side. */
export function gatherFlags(front: number, back: number): number {
  return Math.imul((front >>> 4) | back, 0x00204081) >>> 24;
}
