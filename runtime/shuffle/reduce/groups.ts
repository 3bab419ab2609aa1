import type { Values } from "../../../dsl/context.js";
import { MillraceError } from "../../base/index.js";
import { BinaryReader, ByteBuffer } from "../../codec/index.js";
import type { WiredShuffle } from "../../job/index.js";
import { commonBytes } from "../key-bytes.js";
import { BLOCK_BYTES, keySize, RECORD_HEADER, type RecordBlocks, recordSize } from "../records.js";
import type { HotKeys } from "./hot-keys.js";

/** Walks sorted records group by group. A group's values stream: only one block is in memory. */
export class Groups {
  /** The number of the current group, counted from 1. */
  count = 0;
  /** Changes whenever a group is left, the last one too. */
  turn = 0;
  /** The records passed in all groups. */
  records = 0;
  /** The current group's encoded key. */
  private readonly groupBytes = new ByteBuffer();
  private readonly block = new ByteBuffer();
  private readonly reader = new BinaryReader(true);
  /** The first record not yet passed. */
  private record = 0;
  private recordsBeforeGroup = 0;
  private inGroup = false;

  constructor(
    private readonly blocks: RecordBlocks,
    private readonly codecs: Pick<WiredShuffle, "key" | "value">,
    private readonly hotKeys?: HotKeys,
  ) {}

  /** Moves to the next group, past what is left of this one. */
  next(): boolean {
    while (this.hasValue()) this.pass();
    this.turn++;
    if (this.record === this.block.length && !this.load()) return false;
    this.count++;
    return true;
  }

  /** Call it once after `next`, before reading values. */
  key(): unknown {
    const { reader, groupBytes } = this;
    const start = this.record + RECORD_HEADER;
    reader.at = start;
    const key = this.codecs.key.readGroup(reader);
    groupBytes.length = 0;
    groupBytes.appendRange(reader.view, start, reader.at);
    this.recordsBeforeGroup = this.records;
    this.inGroup = true;
    return key;
  }

  /** The current group's key, however many of its values have been read. */
  keyAgain(): unknown {
    const reader = new BinaryReader();
    reader.open(this.groupBytes);
    return this.codecs.key.readGroup(reader);
  }

  value(): Values<unknown, unknown> {
    return new GroupValues(this);
  }

  /** Whether the group has a record left. */
  hasValue(): boolean {
    if (!this.inGroup) return false;
    if (this.records === this.recordsBeforeGroup) return true;
    if (this.record < this.block.length || this.load()) {
      const { view, length } = this.groupBytes;
      if (commonBytes(view, 0, this.block.view, this.record + RECORD_HEADER, length) === length) return true;
    }
    this.inGroup = false;
    this.hotKeys?.offer(this, this.records - this.recordsBeforeGroup);
    return false;
  }

  takeValue(): unknown {
    this.reader.at = this.record + RECORD_HEADER + keySize(this.block.view, this.record);
    this.pass();
    return this.codecs.value.read(this.reader);
  }

  takeEntry(): [unknown, unknown] {
    this.reader.at = this.record + RECORD_HEADER;
    this.pass();
    return [this.codecs.key.read(this.reader), this.codecs.value.read(this.reader)];
  }

  /**
   * The current group's values, for a reducer that runs beside others. If they are not `whole`, the group is large and
   * still streams from here, so they must be finished with before `next` is called.
   */
  detach(): { values: Values<unknown, unknown>; whole: boolean } {
    const copy = (into: ByteBuffer): boolean => {
      into.length = 0;
      if (!drained && this.turn !== turn) throw usedLate();
      for (; into.length < BLOCK_BYTES && !drained && this.hasValue(); this.pass()) {
        into.appendRange(this.block.view, this.record, this.record + recordSize(this.block.view, this.record));
      }
      drained ||= !this.hasValue();
      return into.length > 0;
    };
    const { turn } = this;
    let drained = false;
    const alone = new Groups({ next: copy }, this.codecs);
    alone.next();
    alone.key();
    return { values: alone.value(), whole: drained };
  }

  private pass(): void {
    this.record += recordSize(this.block.view, this.record);
    this.records++;
  }

  private load(): boolean {
    this.record = 0;
    const loaded = this.blocks.next(this.block, this.records);
    this.reader.open(this.block);
    return loaded;
  }
}

class GroupValues implements Values<unknown, unknown> {
  private readonly turn: number;
  private started = false;

  constructor(private readonly groups: Groups) {
    this.turn = groups.turn;
  }

  [Symbol.iterator](): Iterator<unknown> {
    if (this.started) throw secondPass();
    this.started = true;
    return this;
  }

  next(): IteratorResult<unknown> {
    const done = !this.hasValue();
    return { done, value: done ? undefined : this.groups.takeValue() } as IteratorResult<unknown>;
  }

  entries(): Iterable<[unknown, unknown]> {
    return new GroupEntries(this, this.groups);
  }

  hasValue(): boolean {
    if (this.groups.turn !== this.turn) throw usedLate();
    return this.groups.hasValue();
  }
}

class GroupEntries implements Iterable<[unknown, unknown]> {
  constructor(
    private readonly values: GroupValues,
    private readonly groups: Groups,
  ) {}

  [Symbol.iterator](): Iterator<[unknown, unknown]> {
    this.values[Symbol.iterator]();
    return this;
  }

  next(): IteratorResult<[unknown, unknown]> {
    const done = !this.values.hasValue();
    return { done, value: done ? undefined : this.groups.takeEntry() } as IteratorResult<[unknown, unknown]>;
  }
}

function secondPass(): Error {
  return new MillraceError("A group's values stream, and can be read only once. To keep them, use [...values].");
}

function usedLate(): Error {
  return new MillraceError(
    "A group's values were read after its reduce call had ended. To keep them, use [...values].",
  );
}
