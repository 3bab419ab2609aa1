import { closeSync, constants, openSync } from "node:fs";
import { BadRecordError, UnwritableError } from "../../base/index.js";
import { ByteBuffer } from "../../codec/index.js";
import type { PartFormat, RecordWriter } from "../../formats/index.js";
import type { Fuse } from "../../shuffle/index.js";
import { writeFully } from "../../storage/index.js";
import type { PairRules, Target } from "../calls/target.js";
import type { WrittenFile } from "./staging.js";

/** A buffer is written out at this size, which stays in cache; or at a larger one, which compresses better. */
const FLUSH_BYTES = 256 * 1024;
const COMPRESSED_FLUSH_BYTES = 1024 * 1024;
const FIRST_BUFFER_BYTES = 64;

interface Holder {
  /** Writes out what it holds, and frees the memory. */
  release(): void;
}

/** The memory that all the files of a task share. */
export class PartMemory {
  private readonly holders = new Set<Holder>();
  private used = 0;

  constructor(
    readonly budget: number,
    readonly fuse: Fuse,
  ) {}

  /** Past the budget, every file writes out what it holds. */
  take(file: Holder, bytes: number): void {
    this.holders.add(file);
    this.used += bytes;
    if (this.used <= this.budget) return;
    for (const holder of this.holders) holder.release();
    this.holders.clear();
    this.used = 0;
  }
}

/**
 * One output file of a task, on local disk. Writing is synchronous, so that one call may emit more than fits in memory.
 * The file is open only while it is being written to, so a task can have any number.
 */
export class PartFile implements Target {
  records = 0;
  bytes = 0;
  private readonly buffer = new ByteBuffer(FIRST_BUFFER_BYTES);
  private writer?: RecordWriter;
  /** The buffer's reserved capacity, and the writer's memory use when it was last measured. */
  private allowance = 0;
  private held = 0;
  private created = false;

  constructor(
    private readonly format: PartFormat,
    /** Undefined when the records are discarded. */
    private readonly path: string | undefined,
    private readonly memory: PartMemory,
    readonly pairs: PairRules,
  ) {}

  emit(key: unknown, value: unknown): void {
    const { buffer } = this;
    const writer = this.writer ?? this.open();
    const start = buffer.length;
    try {
      writer.write(key, value);
    } catch (error) {
      buffer.length = start;
      throw error instanceof BadRecordError && this.fits(key, value) ? new UnwritableError(error.message) : error;
    }
    this.records++;
    if (buffer.length > this.allowance || (writer.heldBytes && writer.heldBytes() > this.held)) this.makeRoom();
  }

  release(): void {
    this.writer?.flush?.();
    this.writeOut();
    this.buffer.release();
    this.allowance = 0;
    this.held = 0;
  }

  /** Finishes the file, and creates it if it had no records. `name` has no extension. */
  close(name: string): WrittenFile[] {
    (this.writer ?? this.open()).close?.();
    if (this.buffer.length > 0 || !this.created) this.append(this.buffer.contents());
    this.buffer.release();
    const { path, bytes, records, format } = this;
    return path === undefined ? [] : [{ path, name: name + (format.extension ?? ""), bytes, records }];
  }

  private fits(key: unknown, value: unknown): boolean {
    try {
      this.pairs.check(key, value);
      return true;
    } catch {
      return false;
    }
  }

  private open(): RecordWriter {
    this.writer = this.format.open(this.buffer);
    return this.writer;
  }

  private makeRoom(): void {
    this.memory.fuse.guard(() => {
      const flushBytes = this.format.compress ? COMPRESSED_FLUSH_BYTES : FLUSH_BYTES;
      const before = 2 * this.allowance + this.held;
      this.allowance = Math.max(this.allowance, Math.min(flushBytes, 2 * this.buffer.length));
      this.held = Math.max(this.held, Math.ceil(1.25 * (this.writer?.heldBytes?.() ?? 0)));
      if (this.buffer.length > flushBytes) this.writeOut();
      this.memory.take(this, 2 * this.allowance + this.held - before);
    });
  }

  private writeOut(): void {
    if (this.buffer.length > 0) this.append(this.buffer.contents());
    this.buffer.length = 0;
  }

  private append(block: Uint8Array): void {
    if (this.path === undefined) return;
    const bytes = this.format.compress?.(block) ?? block;
    // If `clean` has removed the file, appending must not create it again with only its tail.
    const descriptor = openSync(this.path, this.created ? constants.O_WRONLY | constants.O_APPEND : "wx");
    try {
      writeFully(descriptor, bytes);
    } finally {
      closeSync(descriptor);
    }
    this.created = true;
    this.bytes += bytes.length;
  }
}
