import { MillraceError, messageOf, showValue } from "../../base/index.js";
import { BinaryReader, BinaryWriter, type ByteBuffer, type KeyCodec } from "../../codec/index.js";
import type { Fuse } from "../fuse.js";
import {
  BATCH_BYTES,
  BATCH_RECORDS,
  type Collector,
  MAX_WAITING_PAIRS,
  type PartitioningCollector,
} from "./collector.js";
import type { KeyTable } from "./key-table.js";

/** Combining is bypassed if a full table has eliminated less than this fraction of its pairs. */
const WORTHWHILE_SAVING = 0.1;
/** The bypass lasts for this many times the pairs that the table took, and then combining is tried again. */
const BYPASS_FACTOR = 8;
/** Where a key's pairs come together, the bypass starts as soon as this many have shown next to no other repeats. */
const CLUSTER_TRIAL = 1 << 15;
const CLUSTER_SAVING = 0.01;

/** The running values of a `KeyTable`'s entries. */
export interface Accumulators {
  readonly table: KeyTable;
  /** True when they must be written out, to stay within their memory. */
  readonly full: boolean;
  /** For values made of numbers: those of the batch, pair after pair. */
  readonly numbersHeld?: Float64Array;
  /** Checks and copies the value of a batch's pair. Returns the bytes that the batch's values now take. */
  hold(pair: number, key: unknown, value: unknown): number;
  /** Adds the batch's values to their entries, as `KeyTable.lookUp` found them. Only `numbersHeld` may have a `first`. */
  accumulate(found: Int32Array, count: number, encodedKeys: ByteBuffer, first?: number): void;
  /** Writes the one value of an entry. */
  write(entry: number, to: BinaryWriter): void;
  /** With `numbersHeld`: writes the value of a batch's pair. */
  writeHeld?(pair: number, to: BinaryWriter): void;
  clear(): void;
}

export function combinerFailure(key: unknown, cause: unknown): Error {
  return new MillraceError(`The combiner failed on the key ${showValue(key)}: ${messageOf(cause)}`, { cause });
}

/**
 * Combines the values of equal keys before they are partitioned.
 * When it flushes depends on the pairs and the memory budget alone, so sums of floats repeat exactly.
 */
export class CombiningCollector implements Collector {
  combinedIn = 0;
  combinedOut = 0;
  /** The pairs that the caller has itself added to others in the batch. */
  repeats = 0;
  private readonly batch = new BinaryWriter(2 * BATCH_BYTES);
  private readonly keyEnds = new Int32Array(MAX_WAITING_PAIRS + 1);
  private readonly found = new Int32Array(BATCH_RECORDS);
  private readonly reader = new BinaryReader();
  /** The pairs in the batch. */
  count = 0;
  /** A caller that adds to the batch's pairs may let this many batches of them wait. */
  batches = 1;
  private pairsInTable = 0;
  private pairsToBypass = 0;

  /** `grouped` says that a group is only a part of the key. */
  constructor(
    private readonly keys: KeyCodec<unknown, unknown>,
    private readonly grouped: boolean,
    private readonly accumulators: Accumulators,
    private readonly next: PartitioningCollector,
    private readonly fuse: Fuse,
  ) {}

  get records(): number {
    return this.next.records - this.combinedOut + this.combinedIn + this.repeats;
  }

  emit(key: unknown, value: unknown): void {
    if (this.pairsToBypass > 0) {
      this.next.emit(key, value);
      this.pairsToBypass--;
      return;
    }
    this.keys.write(this.begin(), key);
    this.end(this.accumulators.hold(this.count, key, value));
  }

  /** Starts a pair whose key the caller writes, and whose value it puts into `numbers`. */
  begin(): BinaryWriter {
    this.batch.length = this.keyEnds[this.count];
    return this.batch;
  }

  get numbers(): Float64Array {
    return this.accumulators.numbersHeld as Float64Array;
  }

  end(valueBytes = 0): void {
    const { batch, count } = this;
    this.keyEnds[count + 1] = batch.length;
    this.count = count + 1;
    if (count + 1 >= this.batches * BATCH_RECORDS || batch.length + valueBytes > this.batches * BATCH_BYTES)
      this.drain();
  }

  flush(): void {
    this.drain();
    this.fuse.guard(() => this.writeTable());
    this.next.flush();
  }

  /** Ends the batch. */
  drain(): void {
    this.fuse.guard(() => {
      if (this.pairsToBypass > 0) this.passBatchOn();
      for (let first = 0; first < this.count; first += BATCH_RECORDS)
        this.combine(first, Math.min(BATCH_RECORDS, this.count - first));
      this.count = 0;
    });
  }

  private combine(first: number, count: number): void {
    const { accumulators } = this;
    accumulators.table.lookUp(
      this.batch.view,
      first === 0 ? this.keyEnds : this.keyEnds.subarray(first),
      count,
      this.found,
    );
    accumulators.accumulate(this.found, count, this.batch, first);
    this.pairsInTable += count;
    const saving = 1 - accumulators.table.size / this.pairsInTable;
    const isClustered =
      this.repeats > this.pairsInTable && this.pairsInTable > CLUSTER_TRIAL && saving < CLUSTER_SAVING;
    if (!accumulators.full && !isClustered) return;
    if (saving < WORTHWHILE_SAVING) this.pairsToBypass = BYPASS_FACTOR * this.pairsInTable;
    this.writeTable();
  }

  private passBatchOn(): void {
    const { next, keyEnds, count } = this;
    for (let pair = 0; pair < count; pair++) {
      const record = next.begin();
      const keyStart = record.length;
      record.appendRange(this.batch.view, keyEnds[pair], keyEnds[pair + 1]);
      const keyEnd = record.length;
      const groupEnd = this.grouped ? this.groupEndOf(record, keyStart) : keyEnd;
      this.accumulators.writeHeld?.(pair, record);
      next.finish(groupEnd, keyEnd);
    }
    this.pairsToBypass -= count;
    this.count = 0;
  }

  private writeTable(): void {
    const { accumulators, next } = this;
    const { table } = accumulators;
    for (let entry = 0; entry < table.size; entry++) {
      const record = next.begin();
      const keyStart = record.length;
      table.appendKey(entry, record);
      const keyEnd = record.length;
      const groupEnd = this.grouped ? this.groupEndOf(record, keyStart) : keyEnd;
      accumulators.write(entry, record);
      next.finish(groupEnd, keyEnd);
    }
    this.combinedIn += this.pairsInTable;
    this.combinedOut += table.size;
    this.pairsInTable = 0;
    accumulators.clear();
  }

  private groupEndOf(record: BinaryWriter, keyStart: number): number {
    this.reader.open(record);
    this.reader.at = keyStart;
    this.keys.readGroup(this.reader);
    return this.reader.at;
  }
}
