/** Holds records back in any number of queues, within a budget of memory and with one file for the rest. */

import { ByteBuffer } from "../../codec/index.js";
import { TaggedReader, TaggedWriter } from "../../formats/index.js";
import type { BoundOutput } from "../../job/index.js";
import { ScratchFile } from "../../shuffle/index.js";
import type { PartMemory } from "./part-file.js";

/** In memory, a record follows its size and the offset of the next in its queue. */
const RECORD_HEADER = 8;
/** On disk, a block of records follows the position and the size of the block before it in its queue, as doubles. */
const BLOCK_HEADER = 16;
const BLOCK_BYTES = 256 * 1024;
const MAX_HELD_BYTES = 2 ** 28;
const NONE = -1;

type Codecs = Pick<BoundOutput, "key" | "value">;

export class Queue {
  records = 0;
  /** The sum of its records' weights, which are their sizes in the spool. */
  weight = 0;
  /** Its first and last record in memory. */
  head = NONE;
  tail = NONE;
  /** Its last block on disk. */
  blockAt = NONE;
  blockBytes = 0;
}

export class RecordSpool {
  private readonly cells = new TaggedWriter([]);
  private readonly reader = new TaggedReader([]);
  private readonly block = new ByteBuffer();
  private readonly file: ScratchFile;
  /** The queues that have records in memory. */
  private waiting: Queue[] = [];
  private allowance = 0;
  /** The end of the records that are in a queue. */
  private end = 0;

  constructor(
    private readonly codecs: Codecs,
    private readonly memory: PartMemory,
    scratchFolder: string,
  ) {
    this.file = new ScratchFile(scratchFolder);
  }

  /** Checks and encodes a pair. The next call drops it, unless `append` has been called. */
  encode(key: unknown, value: unknown): void {
    const { cells } = this;
    cells.out.length = this.end;
    cells.out.reserve(RECORD_HEADER);
    cells.out.length += RECORD_HEADER;
    this.codecs.key.write(cells, key);
    this.codecs.value.write(cells, value);
  }

  /** The pair that was just encoded, with its defaults and its rounding. */
  decodeLast(): [unknown, unknown] {
    const { reader, codecs } = this;
    reader.input.open(this.cells.out);
    reader.input.at = this.end + RECORD_HEADER;
    return [codecs.key.read(reader), codecs.value.read(reader)];
  }

  append(queue: Queue): void {
    const { view, length } = this.cells.out;
    const start = this.end;
    view.setInt32(start, length - start, true);
    view.setInt32(start + 4, NONE, true);
    if (queue.head === NONE) {
      queue.head = start;
      this.waiting.push(queue);
    } else view.setInt32(queue.tail + 4, start, true);
    queue.tail = start;
    queue.records++;
    queue.weight += length - start;
    this.end = length;
    if (length > this.allowance) this.memory.fuse.guard(() => this.makeRoom());
  }

  /** Moves every record to disk. */
  release(): void {
    const { block, file } = this;
    block.length = 0;
    for (const queue of this.waiting) {
      while (queue.head !== NONE) {
        const start = block.length;
        block.reserve(BLOCK_HEADER);
        block.view.setFloat64(start, queue.blockAt, true);
        block.view.setFloat64(start + 8, queue.blockBytes, true);
        block.length += BLOCK_HEADER;
        queue.head = this.gather(queue.head);
        queue.blockAt = file.size + start;
        queue.blockBytes = block.length - start;
        if (block.length < BLOCK_BYTES) continue;
        file.append(block.contents());
        block.length = 0;
      }
    }
    if (block.length > 0) file.append(block.contents());
    this.clearMemory();
  }

  /** Reads a queue, once nothing more will be appended. Only the latest cursor may be used. */
  read(queue: Queue, onBlock: () => void): SpoolCursor {
    const { block, file } = this;
    const header = Buffer.alloc(BLOCK_HEADER);
    const stored: [at: number, bytes: number][] = [];
    for (let { blockAt: at, blockBytes: bytes } = queue; at !== NONE; ) {
      stored.push([at + BLOCK_HEADER, bytes - BLOCK_HEADER]);
      file.read(header, at);
      [at, bytes] = [header.readDoubleLE(0), header.readDoubleLE(8)];
    }
    stored.reverse();
    const held = [queue.head];
    const load = (index: number): void => {
      onBlock();
      block.length = 0;
      const inMemory = index - stored.length;
      if (inMemory >= 0) held[inMemory + 1] = this.gather(held[inMemory]);
      else {
        const [at, bytes] = stored[index];
        block.reserve(bytes);
        block.length = bytes;
        file.read(block.contents(), at);
      }
      this.reader.input.open(block);
    };
    return new SpoolCursor(this.reader, this.codecs, load);
  }

  dispose(): void {
    this.file.dispose();
    this.clearMemory();
  }

  private clearMemory(): void {
    this.waiting = [];
    this.cells.out.release();
    this.allowance = 0;
    this.end = 0;
  }

  /** Copies a queue's records, from `first`, until the block is full. Returns the next one. */
  private gather(first: number): number {
    const { block } = this;
    const { view } = this.cells.out;
    let record = first;
    do {
      block.appendRange(view, record, record + view.getInt32(record, true));
      record = view.getInt32(record + 4, true);
    } while (record !== NONE && block.length < BLOCK_BYTES);
    return record;
  }

  private makeRoom(): void {
    const before = this.allowance;
    this.allowance = this.end + Math.min(this.end, BLOCK_BYTES);
    // The buffer grows by doubling.
    this.memory.take(this, 2 * (this.allowance - before));
    if (this.end > MAX_HELD_BYTES) this.release();
  }
}

/** A place in a queue. */
export interface SpoolMark {
  readonly block: number;
  readonly offset: number;
}

/** The caller counts the records, and asks for none past the last. */
export class SpoolCursor {
  private block = 0;

  constructor(
    private readonly reader: TaggedReader,
    private readonly codecs: Codecs,
    private readonly load: (block: number) => void,
  ) {
    load(0);
  }

  /** Comes before each `emitTo`. */
  nextWeight(): number {
    const { input } = this.reader;
    if (input.at === input.limit) this.load(++this.block);
    return input.view.getInt32(input.at, true);
  }

  emitTo(target: { emit(key: unknown, value: unknown): void }): void {
    const { reader, codecs } = this;
    reader.input.at += RECORD_HEADER;
    target.emit(codecs.key.read(reader), codecs.value.read(reader));
  }

  mark(): SpoolMark {
    return { block: this.block, offset: this.reader.input.at };
  }

  returnTo({ block, offset }: SpoolMark): void {
    this.block = block;
    this.load(block);
    this.reader.input.at = offset;
  }
}
