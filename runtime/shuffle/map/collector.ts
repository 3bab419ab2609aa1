import { BinaryWriter, type KeyCodec, type ValueCodec } from "../../codec/index.js";
import type { WiredShuffle } from "../../job/index.js";
import type { Fuse } from "../fuse.js";
import { closeRecord, RECORD_HEADER } from "../records.js";
import type { PartitionBuffer } from "./partition-buffer.js";
import type { Partitioner } from "./partitioners.js";

/** Records are handled in batches, so that each step is a tight loop whose cache misses overlap. */
export const BATCH_RECORDS = 512;
export const BATCH_BYTES = 32 * 1024;
export const MAX_WAITING_PAIRS = 8 * BATCH_RECORDS;

/** Takes a map task's pairs. */
export interface Collector {
  /** The pairs taken so far, complete after `flush`. */
  readonly records: number;
  /** Keeps no reference into an object that it is given. A pair that it refuses leaves no trace. */
  emit(key: unknown, value: unknown): void;
  /** Passes on all that it holds. */
  flush(): void;
}

/** Encodes pairs, and adds each to its partition. */
export class PartitioningCollector implements Collector {
  records = 0;
  /** The size of the keys and values. */
  bytes = 0;
  private readonly keys: KeyCodec<unknown, unknown>;
  private readonly values: ValueCodec<unknown>;
  private readonly batch = new BinaryWriter(2 * BATCH_BYTES);
  private readonly groupEnds = new Int32Array(BATCH_RECORDS);
  private readonly starts = new Int32Array(BATCH_RECORDS + 1);
  /** The partition of each record of the batch. */
  private readonly chosen = new Int32Array(BATCH_RECORDS);
  private count = 0;
  /** Where the last whole record ends. */
  private end = 0;

  constructor(
    shuffle: WiredShuffle,
    private readonly partitioner: Partitioner,
    private readonly partitions: PartitionBuffer,
    private readonly fuse: Fuse,
  ) {
    this.keys = shuffle.key;
    this.values = shuffle.value;
  }

  emit(key: unknown, value: unknown): void {
    const batch = this.begin();
    const groupEnd = this.keys.write(batch, key);
    const keyEnd = batch.length;
    this.values.write(batch, value);
    this.finish(groupEnd, keyEnd);
  }

  /** Starts a record that the caller writes. */
  begin(): BinaryWriter {
    this.batch.length = this.end + RECORD_HEADER;
    return this.batch;
  }

  finish(groupEnd: number, keyEnd: number): void {
    const end = this.batch.length;
    closeRecord(this.batch.view, this.end, keyEnd, end);
    this.groupEnds[this.count++] = groupEnd;
    this.starts[this.count] = end;
    this.end = end;
    if (this.count >= BATCH_RECORDS || end > BATCH_BYTES) this.flush();
  }

  flush(): void {
    this.fuse.guard(() => this.distribute());
    this.records += this.count;
    this.bytes += this.end - this.count * RECORD_HEADER;
    this.count = 0;
    this.end = 0;
  }

  private distribute(): void {
    const { batch, count, partitioner, partitions, groupEnds, starts, chosen } = this;
    batch.length = this.end;
    partitioner.open?.(batch);
    // In one loop, each copy would wait for its hash, and the next hash for that copy.
    for (let index = 0; index < count; index++)
      chosen[index] = partitioner.partitionOf(batch, starts[index] + RECORD_HEADER, groupEnds[index]);
    for (let index = 0; index < count; index++)
      partitions.add(chosen[index], batch.view, starts[index], starts[index + 1]);
  }
}
