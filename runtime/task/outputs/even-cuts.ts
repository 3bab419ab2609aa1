/**
 * Finds where to cut a queue of records, so that its files are of about equal size and none is over a limit.
 *
 * A file's size is known only once it has been encoded and compressed. So a cut is placed by the records' weights and
 * the last file's bytes for each unit of weight, and a file that comes out too large or uneven is written again.
 */

/** The shares of the limit that a file aims at, and below which one more file than needed is a waste. */
const AIMED_FILL = 0.96;
const LEAST_FILL = 0.85;
const TOLERANCE = 0.04;
/** After so many tries at one file, any that is within the limit is kept. */
const PATIENCE = 5;

export interface Amount {
  readonly records: number;
  readonly weight: number;
}

/** A file should end as near to the weight `goal` as it can without passing `ceiling`. It has at least one record. */
export interface Cut {
  readonly goal: number;
  readonly ceiling: number;
}

export class EvenCuts {
  private bytesPerWeight = 1;
  /** How many more files like the last would hold the rest of its queue. */
  private planned = 0;

  constructor(private readonly maxBytes: number) {}

  /** Writes the first file of what is `left`. Each call of `write` takes the place of the one before. */
  next<File extends Amount & { readonly bytes: number }>(left: Amount, write: (cut: Cut) => File): File {
    let [floor, ceiling] = [0, left.weight];
    for (let tries = 1; ; tries++) {
      const even = left.weight / this.filesFor(left);
      const isOpen = even <= ceiling && (even > floor || tries > PATIENCE);
      const file = write({ goal: isOpen ? even : (floor + ceiling) / 2, ceiling });
      const fits = file.bytes <= this.maxBytes;
      this.bytesPerWeight = file.bytes / file.weight;
      if (fits ? tries >= PATIENCE || this.isEven(file, left) : file.records === 1) {
        this.planned = Math.round(left.weight / file.weight) - 1;
        return file;
      }
      this.planned = 0;
      // Shrinking by a share bounds the tries, where the bytes do not follow the weight.
      if (!fits) ceiling = Math.min(file.weight - 1, tries > PATIENCE ? 0.9 * file.weight : ceiling);
      else if (file.weight < left.weight / this.filesFor(left)) floor = file.weight;
      floor = Math.min(floor, ceiling);
    }
  }

  private filesFor(left: Amount): number {
    const needed = this.fullFilesIn(left);
    if (needed <= 1) return 1;
    const { planned } = this;
    return planned >= needed && planned <= Math.ceil(needed / LEAST_FILL) ? planned : Math.ceil(needed / AIMED_FILL);
  }

  private fullFilesIn({ weight }: Amount): number {
    return (weight * this.bytesPerWeight) / this.maxBytes;
  }

  /** Whether files like this one would share out what is left, and not be too many. */
  private isEven(file: Amount, left: Amount): boolean {
    if (file.records === left.records) return true;
    const files = Math.max(2, Math.round(left.weight / file.weight));
    const slack = file.weight * Math.max(TOLERANCE, 1 / file.records);
    const mostFiles = Math.ceil(this.fullFilesIn(left) / LEAST_FILL);
    const isFull = this.fullFilesIn(file) * (1 + 1 / file.records) > 1;
    return Math.abs(left.weight / files - file.weight) <= slack && (files <= mostFiles || isFull);
  }
}
