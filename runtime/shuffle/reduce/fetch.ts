import { codeOf, eachLimited, isLocal, LostMapOutputError } from "../../base/index.js";
import { ByteBuffer } from "../../codec/index.js";
import { type ReadableFile, storageFor } from "../../storage/index.js";
import { decodeIndexEntry, INDEX_ENTRY_BYTES, type Segment } from "../map-output-index.js";
import { BLOCK_HEADER, blockSize, isIntact, RECORD_HEADER } from "../records.js";
import type { Sorter } from "./sorter.js";

/** Map outputs read at once, to hide a remote storage's latency. */
const PARALLEL_READS = 16;
const PIECE_BYTES = 256 * 1024;

/** It includes its start, and not its end. */
export type PartitionRange = readonly [number, number];

/**
 * Adds a range of partitions of every map's output to a sorter, in map order, and checks every byte.
 * Returns the bytes read. `onProgress` gets the number of maps done.
 */
export async function fetchPartition(
  mapOutputs: readonly (string | null)[],
  partitions: PartitionRange,
  sorter: Sorter,
  onProgress: (maps: number) => void,
): Promise<number> {
  let bytes = 0;
  for (let first = 0; first < mapOutputs.length; first += PARALLEL_READS) {
    const files = mapOutputs
      .slice(first, first + PARALLEL_READS)
      .flatMap((path) => (path === null ? [] : new MapOutputFile(path)));
    const segments = await eachLimited(files, (file) => file.readSegment(partitions), PARALLEL_READS);
    const total = (field: keyof Segment): number => segments.reduce((sum, segment) => sum + segment[field], 0);
    bytes += total("bytes");
    // Each piece is checksummed while it is still in the CPU cache, which matters most for local reads.
    const isRemote = files.some((file) => !isLocal(file.path));
    if (isRemote && total("bytes") <= sorter.room(total("records"))) await loadTogether(files, segments, sorter);
    else
      for (const [at, file] of files.entries())
        await loadInPieces(file, segments[at], sorter, () => onProgress(first + at));
    onProgress(first + files.length);
  }
  return bytes;
}

/** The checked records of a range of partitions, file after file. A buffer is valid until the next is asked for. */
export async function* readBlocks(paths: readonly string[], partitions: PartitionRange): AsyncGenerator<ByteBuffer> {
  const [piece, records] = [new ByteBuffer(), new ByteBuffer()];
  for (const path of paths) {
    const file = new MapOutputFile(path);
    const { start, bytes } = await file.readSegment(partitions);
    for (let done = 0, wanted = BLOCK_HEADER; done < bytes; ) {
      if (done + wanted > bytes) throw file.lost("is damaged");
      const size = Math.min(bytes - done, Math.max(PIECE_BYTES, wanted));
      piece.reserve(size);
      await file.read(piece.bytes.subarray(0, size), start + done);
      records.length = 0;
      const taken = takeBlocks(file, piece, 0, size, (from, to) => records.appendRange(piece.view, from, to));
      wanted = taken === 0 ? blockSize(piece.view, 0) : BLOCK_HEADER;
      done += taken;
      if (taken > 0) yield records;
    }
  }
}

async function loadTogether(files: MapOutputFile[], segments: Segment[], sorter: Sorter): Promise<void> {
  const { arena } = sorter;
  const starts = segments.map(({ bytes }) => {
    arena.length += bytes;
    return arena.length - bytes;
  });
  const load = ([at, { start, bytes }]: [number, Segment]): Promise<void> =>
    files[at].read(arena.bytes.subarray(starts[at], starts[at] + bytes), start);
  await eachLimited(segments.entries(), load, PARALLEL_READS);
  segments.forEach(({ bytes }, at) => {
    if (addBlocks(files[at], sorter, starts[at], starts[at] + bytes) !== bytes) throw files[at].lost("is damaged");
  });
}

async function loadInPieces(file: MapOutputFile, segment: Segment, sorter: Sorter, onPiece: () => void): Promise<void> {
  if (segment.bytes === 0) return;
  const { arena } = sorter;
  const end = segment.start + segment.bytes;
  await file.use(end, async (read) => {
    // The arena ends with this many bytes of a block that is not yet complete.
    let cut = 0;
    for (let position = segment.start; position < end; ) {
      const missing = (cut < BLOCK_HEADER ? BLOCK_HEADER : blockSize(arena.view, arena.length - cut)) - cut;
      if (position + missing > end) throw file.lost("is damaged");
      const size = Math.min(end - position, Math.max(missing, sorter.pieceBytes));
      if (sorter.room(sorter.pieceBytes / RECORD_HEADER) < size) sorter.spill(cut);
      arena.reserve(size);
      await read(arena.bytes.subarray(arena.length, arena.length + size), position);
      position += size;
      arena.length += size;
      cut += size;
      cut -= addBlocks(file, sorter, arena.length - cut, arena.length);
      onPiece();
    }
    if (cut > 0) throw file.lost("is damaged");
  });
}

function addBlocks(file: MapOutputFile, sorter: Sorter, start: number, end: number): number {
  return takeBlocks(file, sorter.arena, start, end, (from, to) => sorter.add(from, to));
}

/** Checks the whole blocks in a range of a buffer, hands on the records of each, and returns the blocks' size. */
function takeBlocks(
  file: MapOutputFile,
  { bytes, view }: ByteBuffer,
  start: number,
  end: number,
  take: (start: number, end: number) => void,
): number {
  let block = start;
  while (block + BLOCK_HEADER <= end && block + blockSize(view, block) <= end) {
    const blockEnd = block + blockSize(view, block);
    if (!isIntact(view, block, bytes.subarray(block + BLOCK_HEADER, blockEnd))) throw file.lost("is damaged");
    take(block + BLOCK_HEADER, blockEnd);
    block = blockEnd;
  }
  return block - start;
}

type Read = (into: Uint8Array, position: number) => Promise<void>;

class MapOutputFile {
  constructor(readonly path: string) {}

  async readSegment([first, end]: PartitionRange): Promise<Segment> {
    const entries = Buffer.allocUnsafe((end - first) * INDEX_ENTRY_BYTES);
    await this.read(entries, first * INDEX_ENTRY_BYTES);
    const whole = { start: 0, bytes: 0, records: 0 };
    for (let partition = end - 1; partition >= first; partition--) {
      const segment = decodeIndexEntry(entries.subarray((partition - first) * INDEX_ENTRY_BYTES), partition);
      if (!segment) throw this.lost("has a damaged index");
      whole.start = segment.start;
      whole.bytes += segment.bytes;
      whole.records += segment.records;
    }
    return whole;
  }

  async read(into: Uint8Array, position: number): Promise<void> {
    if (into.length > 0) await this.use(position + into.length, (read) => read(into, position));
  }

  /** Opens the file for reads that stop at `end`. */
  async use(end: number, action: (read: Read) => Promise<void>): Promise<void> {
    let file: ReadableFile | undefined;
    try {
      const opened = await (await storageFor(this.path)).open(this.path, { end });
      file = opened;
      await action(async (into, position) => {
        if ((await opened.read(into, position)) < into.length) throw this.lost("is cut short");
      });
    } catch (error) {
      throw codeOf(error) === "ENOENT" ? this.lost("is missing") : error;
    } finally {
      await file?.close();
    }
  }

  lost(how: string): Error {
    return new LostMapOutputError(this.path, `The map output ${this.path} ${how}.`);
  }
}
