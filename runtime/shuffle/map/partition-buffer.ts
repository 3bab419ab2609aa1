import { type ByteBuffer, copyRange } from "../../codec/index.js";
import { encodeIndex } from "../map-output-index.js";
import { BLOCK_BYTES, BLOCK_HEADER, blockSize, closeBlock } from "../records.js";
import type { ScratchFile } from "../scratch-file.js";

const MIN_PAGE_BYTES = 256;
/** `copyRange` runs over by less than this. */
const PAGE_GAP = 16;
const CHUNK_BYTES = 256 * 1024;
const WORTH_A_WRITE = 32 * 1024;

/**
 * Holds a map's records by partition, each in the order of arrival. Maps do not sort.
 *
 * A partition fills pages of one arena, and each page becomes a block. A full arena goes to the scratch file.
 */
export class PartitionBuffer {
  spilledRecords = 0;
  /** The bytes of each partition, once `file` has begun. */
  sizes: number[] = [];
  private readonly pageBytes: number;
  /** By partition: where its pages start, where its next record goes, and where its last page ends. */
  private readonly pages: number[][];
  private readonly next: Int32Array;
  private readonly limits: Int32Array;
  private readonly records: Float64Array;
  /** For each spill, where each partition starts in the scratch file, and where the last one ends. */
  private readonly spills: Float64Array[] = [];

  constructor(
    partitions: number,
    private readonly arena: ByteBuffer,
    private readonly capacity: number,
    private readonly scratch: ScratchFile,
  ) {
    this.pageBytes = Math.max(MIN_PAGE_BYTES, Math.min(BLOCK_BYTES, Math.floor(capacity / partitions / 8)));
    this.pages = Array.from({ length: partitions }, () => []);
    this.next = new Int32Array(partitions);
    this.limits = new Int32Array(partitions);
    this.records = new Float64Array(partitions);
  }

  add(partition: number, source: DataView, start: number, end: number): void {
    if (this.next[partition] + end - start > this.limits[partition]) this.addPage(partition, end - start);
    const at = this.next[partition];
    copyRange(source, start, end, this.arena.view, at);
    this.next[partition] = at + end - start;
    this.records[partition]++;
  }

  get recordCount(): number {
    return this.records.reduce((total, count) => total + count, 0);
  }

  /** The bytes of the map's output file. A chunk is valid until the next is asked for. */
  *file(): Generator<Uint8Array> {
    const blocks = this.closePages();
    this.sizes = blocks.map(
      (held, partition) =>
        held.reduce((total, block) => total + block.length, 0) +
        this.spills.reduce((total, starts) => total + starts[partition + 1] - starts[partition], 0),
    );
    yield encodeIndex(this.sizes.map((bytes, partition) => ({ bytes, records: this.records[partition] })));
    yield* gathered(this.pieces(blocks));
  }

  private *pieces(blocks: readonly Uint8Array[][]): Generator<Uint8Array> {
    const chunk = Buffer.allocUnsafeSlow(this.spills.length > 0 ? CHUNK_BYTES : 0);
    for (const [partition, held] of blocks.entries()) {
      for (const starts of this.spills) {
        for (let at = starts[partition]; at < starts[partition + 1]; at += CHUNK_BYTES) {
          const piece = chunk.subarray(0, starts[partition + 1] - at);
          this.scratch.read(piece, at);
          yield piece;
        }
      }
      yield* held;
    }
  }

  private addPage(partition: number, recordBytes: number): void {
    const size = Math.max(this.pageBytes, BLOCK_HEADER + recordBytes);
    if (this.arena.length > 0 && this.arena.length + size + PAGE_GAP > this.capacity) this.spill();
    this.closeLastPage(partition);
    this.arena.reserve(size + PAGE_GAP);
    const page = this.arena.length;
    this.arena.length += size + PAGE_GAP;
    this.pages[partition].push(page);
    this.next[partition] = page + BLOCK_HEADER;
    this.limits[partition] = page + size;
  }

  private closeLastPage(partition: number): void {
    const page = this.pages[partition].at(-1);
    if (page !== undefined) closeBlock(this.arena, page, this.next[partition]);
  }

  /** Each partition's blocks. */
  private closePages(): Uint8Array[][] {
    const { bytes, view } = this.arena;
    return this.pages.map((pages, partition) => {
      this.closeLastPage(partition);
      return pages.map((page) => bytes.subarray(page, page + blockSize(view, page)));
    });
  }

  private spill(): void {
    const blocks = this.closePages();
    const starts = new Float64Array(blocks.length + 1).fill(this.scratch.size);
    blocks.forEach((held, partition) => {
      starts[partition + 1] = held.reduce((end, block) => end + block.length, starts[partition]);
    });
    for (const chunk of gathered(blocks.flat())) this.scratch.append(chunk);
    this.spills.push(starts);
    this.spilledRecords = this.recordCount;
    for (const pages of this.pages) pages.length = 0;
    this.next.fill(0);
    this.limits.fill(0);
    this.arena.length = 0;
  }
}

/** Joins small pieces, so that each write is worth its call. */
function* gathered(pieces: Iterable<Uint8Array>): Generator<Uint8Array> {
  const chunk = Buffer.allocUnsafeSlow(CHUNK_BYTES);
  let length = 0;
  for (const piece of pieces) {
    if (length > 0 && (length + piece.length > CHUNK_BYTES || piece.length >= WORTH_A_WRITE)) {
      yield chunk.subarray(0, length);
      length = 0;
    }
    if (piece.length >= WORTH_A_WRITE) yield piece;
    else {
      chunk.set(piece, length);
      length += piece.length;
    }
  }
  if (length > 0) yield chunk.subarray(0, length);
}
