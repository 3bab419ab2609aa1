/** Frames serialized records as a SequenceFile. */

import { createHash } from "node:crypto";
import { BadRecordError } from "../../base/index.js";
import { ByteBuffer } from "../../codec/index.js";
import type { RecordWriter } from "../format.js";
import type { Compressor } from "../shared/compression/index.js";
import { type Header, MARKER_BYTES, MAX_RECORD_BYTES, SYNC_ESCAPE, writeHeader } from "./header.js";
import { WritableWriter } from "./writable-writer.js";

/** Hadoop's defaults. */
const SYNC_INTERVAL = 100 * 1024;
const BLOCK_BYTES = 1_000_000;
/** Anything shorter cannot hold a SequenceFile that has a second segment. */
const MIN_NESTING_BYTES = 256;

export interface PairEncoder {
  /** The last pair: its key, then its value. */
  readonly record: WritableWriter;
  /** Returns where the value starts in `record`. */
  encode(key: unknown, value: unknown): number;
}

export function openFileWriter(out: ByteBuffer, header: Header, pairs: PairEncoder, codec?: Compressor): RecordWriter {
  const framing = new Framing(out, header);
  return codec && header.blocks ? blockWriter(framing, pairs, codec) : singleWriter(framing, pairs, codec);
}

class Framing {
  /** A hash of the header and the first record, where Hadoop hashes the clock: the same records give the same file. */
  private marker: Buffer | undefined;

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

function singleWriter(framing: Framing, pairs: PairEncoder, codec?: Compressor): RecordWriter {
  const { record } = pairs;
  let sinceSync = 0;
  return {
    write(key, value) {
      const valueStart = pairs.encode(key, value);
      framing.admit(record);
      if (codec) {
        const stored = codec.compress(record.bytes.subarray(valueStart, record.length));
        record.length = valueStart;
        record.append(stored);
      }
      if (sinceSync >= SYNC_INTERVAL) {
        framing.sync();
        sinceSync = 0;
      }
      framing.int(record.length);
      framing.int(valueStart);
      framing.out.appendRange(record.view, 0, record.length);
      sinceSync += 8 + record.length;
    },
    close: () => void framing.start(),
  };
}

function blockWriter(framing: Framing, pairs: PairEncoder, codec: Compressor): RecordWriter {
  const { record } = pairs;
  const parts = [new WritableWriter(0), new ByteBuffer(0), new WritableWriter(0), new ByteBuffer(0)] as const;
  const [keyLengths, keys, valueLengths, values] = parts;
  let count = 0;
  const writeBlock = (): void => {
    const block = new WritableWriter();
    block.vlong(count);
    for (const part of parts) {
      const stored = codec.compress(part.contents());
      block.vlong(stored.length);
      block.append(stored);
      part.length = 0;
    }
    framing.sync();
    framing.out.append(block.contents());
    count = 0;
  };
  const flush = (): void => {
    if (count > 0) writeBlock();
    for (const part of parts) part.release();
  };
  return {
    write(key, value) {
      const valueStart = pairs.encode(key, value);
      framing.admit(record);
      keyLengths.vlong(valueStart);
      keys.appendRange(record.view, 0, valueStart);
      valueLengths.vlong(record.length - valueStart);
      values.appendRange(record.view, valueStart, record.length);
      if (Math.max(++count, keys.length + values.length) >= BLOCK_BYTES) writeBlock();
    },
    heldBytes: () => parts.reduce((sum, part) => sum + part.bytes.length, 0),
    flush,
    close() {
      framing.start();
      flush();
    },
  };
}
