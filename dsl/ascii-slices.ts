/** The last slice of each length, modulo this, is remembered. */
const SLOTS = 32;
const NO_TEXTS: readonly string[] = Array.from({ length: SLOTS }, () => "");
const NO_STARTS: readonly number[] = Array.from({ length: SLOTS }, () => -1);

/**
 * Makes strings of a block's ASCII ranges, and remembers where the latest ones came from.
 *
 * Most strings that a job emits are strings that it was handed. Finding one here lets a writer copy its bytes, sixteen
 * at a time, where it would otherwise encode each character, and lets `words` scan bytes in place of characters.
 */
export class AsciiSlices {
  readonly view: DataView;
  private readonly text: string;
  private readonly base: number;
  // New for each block: storing a young string in an old array would cost the garbage collector a note.
  private readonly texts = NO_TEXTS.slice();
  private readonly starts = NO_STARTS.slice();

  /** `text` is the bytes of `view` from `base` on, as latin1. */
  constructor(view: DataView, text: string, base: number) {
    this.view = view;
    this.text = text;
    this.base = base;
  }

  /** The range must be ASCII. A slice that is kept pins the whole text. */
  slice(start: number, end: number): string {
    const slice = this.text.slice(start - this.base, end - this.base);
    const slot = (end - start) & (SLOTS - 1);
    this.texts[slot] = slice;
    this.starts[slot] = start;
    return slice;
  }

  /** Where a text's bytes are in `view`, or -1 if that is not known. */
  startOf(text: string): number {
    const slot = text.length & (SLOTS - 1);
    return this.texts[slot] === text ? this.starts[slot] : -1;
  }

  /** Lets writers copy from this block. `withdraw` must be called before its bytes change. */
  offer(): this {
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
