/** Frames serialized records as a SequenceFile. */
import { createHash } from "node:crypto";
import { BadRecordError } from "../../base/index.js";
import { ByteBuffer } from "../../codec/index.js";
import type { Compressor } from "../shared/compression/index.js";
import { type Header, MARKER_BYTES, MAX_RECORD_BYTES, SYNC_ESCAPE, writeHeader } from "./header.js";
import { WritableWriter } from "./writable-writer.js";

/** Hadoop's defaults. */
const SYNC_INTERVAL = 100 * 1024;
const BLOCK_BYTES = 1_000_000;
/** Anything shorter cannot hold a SequenceFile that has a second segment. */
const MIN_NESTING_BYTES = 256;

export interface FileWriter {
  /** `record` holds the key, and from `valueStart` the value. */
  add(record: WritableWriter, valueStart: number): void;
  heldBytes(): number;
  flush(): void;
  close(): void;
}

export function openFileWriter(out: ByteBuffer, header: Header, compressor: Compressor | undefined): FileWriter {
  const framing = new Framing(out, header);
  return compressor && header.blocks ? new BlockWriter(framing, compressor) : new SingleWriter(framing, compressor);
}

class Framing {
  /** A hash of the header and the first record, where Hadoop hashes the clock: the same records give the same file. */
  marker: Buffer | undefined;

  constructor(
    readonly out: ByteBuffer,
    private readonly header: Header,
  ) {}

  start(firstRecord?: ByteBuffer): Buffer {
    if (this.marker) return this.marker;
    const header = new WritableWriter();
    writeHeader(header, this.header);
    const hash = createHash("sha256").update(header.contents());
    if (firstRecord) hash.update(firstRecord.contents());
    this.marker = hash.digest().subarray(0, MARKER_BYTES);
    this.out.append(header.contents());
    this.out.append(this.marker);
    return this.marker;
  }

  /** Checks that a reader will be able to find and hold the record. */
  admit(record: ByteBuffer): void {
    if (record.length > MAX_RECORD_BYTES) throw new BadRecordError("a SequenceFile's record holds at most 1 GB");
    const marker = this.start(record);
    if (record.length < MIN_NESTING_BYTES || !record.contents().includes(marker)) return;
    throw new BadRecordError(
      "the record holds an earlier copy of this SequenceFile, whose sync markers would mislead readers. " +
        "Leave that copy out of the input, or give this output some metadata of its own",
    );
  }

  sync(): void {
    this.int(SYNC_ESCAPE);
    this.out.append(this.start());
  }

  int(value: number): void {
    const { out } = this;
    out.reserve(4);
    out.view.setInt32(out.length, value);
    out.length += 4;
  }
}

class SingleWriter implements FileWriter {
  private sinceSync = 0;

  constructor(
    private readonly framing: Framing,
    private readonly compressor: Compressor | undefined,
  ) {}

  add(record: WritableWriter, valueStart: number): void {
    const { framing, compressor } = this;
    framing.admit(record);
    if (compressor) {
      const value = compressor.compress(record.bytes.subarray(valueStart, record.length));
      record.length = valueStart;
      record.append(value);
    }
    if (this.sinceSync >= SYNC_INTERVAL) {
      framing.sync();
      this.sinceSync = 0;
    }
    framing.int(record.length);
    framing.int(valueStart);
    framing.out.appendRange(record.view, 0, record.length);
    this.sinceSync += 8 + record.length;
  }

  heldBytes(): number {
    return 0;
  }

  flush(): void {}

  close(): void {
    this.framing.start();
  }
}

class BlockWriter implements FileWriter {
  private count = 0;
  private readonly keyLengths = new WritableWriter(0);
  private readonly keys = new ByteBuffer(0);
  private readonly valueLengths = new WritableWriter(0);
  private readonly values = new ByteBuffer(0);
  private readonly parts = [this.keyLengths, this.keys, this.valueLengths, this.values];

  constructor(
    private readonly framing: Framing,
    private readonly compressor: Compressor,
  ) {}

  add(record: WritableWriter, valueStart: number): void {
    this.framing.admit(record);
    this.keyLengths.vlong(valueStart);
    this.keys.appendRange(record.view, 0, valueStart);
    this.valueLengths.vlong(record.length - valueStart);
    this.values.appendRange(record.view, valueStart, record.length);
    this.count++;
    if (Math.max(this.count, this.keys.length + this.values.length) >= BLOCK_BYTES) this.writeBlock();
  }

  heldBytes(): number {
    return this.parts.reduce((sum, part) => sum + part.bytes.length, 0);
  }

  flush(): void {
    this.writeBlock();
    for (const part of this.parts) part.release();
  }

  close(): void {
    this.framing.start();
    this.flush();
  }

  private writeBlock(): void {
    if (this.count === 0) return;
    const block = new WritableWriter();
    block.vlong(this.count);
    for (const part of this.parts) {
      const stored = this.compressor.compress(part.contents());
      block.vlong(stored.length);
      block.append(stored);
      part.length = 0;
    }
    this.framing.sync();
    this.framing.out.append(block.contents());
    this.count = 0;
  }
}
