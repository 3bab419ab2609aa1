import type { BinaryWriter } from "../../codec/index.js";
import type { Partials } from "../../job/index.js";
import { BATCH_RECORDS, type CombiningCollector, MAX_WAITING_PAIRS } from "../../shuffle/index.js";

const SLOT_BITS = 15;
/** After a batch in which most rows had a key of their own, so many batches go by with no look for repeats. */
const BATCHES_TO_REST = 512;
/** A batch ends after this many repeats too, so that its keys are the very strings that the reader is giving out. */
const MAX_REPEATS = 1 << 18;

/**
 * Takes an aggregate's partial results into the combiner's batch. A row whose key is in that batch already is added
 * there, and its key is neither encoded nor looked up. That serves few groups, and groups whose rows come together.
 */
export class PartialResults implements Partials {
  looksForRepeats = true;
  readonly numbers: Float64Array;
  /** By hash, the latest pair to have it. It may be one of an earlier batch. */
  private readonly recent = new Int16Array(1 << SLOT_BITS);
  private slot = 0;
  private repeats = 0;
  private resting = 0;

  constructor(private readonly collector: CombiningCollector) {
    this.numbers = collector.numbers;
    collector.batches = MAX_WAITING_PAIRS / BATCH_RECORDS;
  }

  get count(): number {
    return this.collector.count;
  }

  likelyPair(hash: number): number {
    this.slot = Math.imul(hash, 0x9e3779b1) >>> (32 - SLOT_BITS);
    const pair = this.recent[this.slot];
    return pair < this.collector.count ? pair : -1;
  }

  repeated(): void {
    this.collector.repeats++;
    if (++this.repeats < MAX_REPEATS) return;
    this.repeats = 0;
    this.collector.drain();
  }

  begin(): BinaryWriter {
    return this.collector.begin();
  }

  end(): void {
    const { collector } = this;
    const pairs = collector.count;
    this.recent[this.slot] = pairs;
    collector.end();
    if (collector.count === 0) this.startBatch(pairs);
  }

  private startBatch(pairsBefore: number): void {
    if (!this.looksForRepeats) this.resting--;
    else if (this.repeats < pairsBefore) this.resting = BATCHES_TO_REST;
    this.looksForRepeats = this.resting === 0;
    this.collector.batches = this.looksForRepeats ? MAX_WAITING_PAIRS / BATCH_RECORDS : 1;
    this.repeats = 0;
  }
}
