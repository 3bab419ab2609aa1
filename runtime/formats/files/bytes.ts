import { codeOf, MillraceError, messageOf } from "../../errors.js";
import { storageFor } from "../../storage/index.js";
import type { ReadableFile } from "../../storage/storage.js";
import { type CompressionName, DamagedDataError, loadCodec } from "../compression/index.js";
import { addressOf } from "./env-path.js";

/** What opening a file needs. Both an `InputFile` and a `FileSplit` will do. */
export interface StoredFile {
  readonly path: string;
  /** Of the whole file, as stored. */
  readonly size: number;
  readonly version: string;
  readonly compression?: CompressionName;
  readonly sequential?: boolean;
  /** A file on this machine with the same bytes, which is read in its place. */
  readonly copy?: string;
  readonly start?: number;
  readonly length?: number;
}

export interface ByteStream {
  /** Fills `into` and returns the count, which is less only at the end of the file. */
  read(into: Uint8Array): Promise<number>;
  /** The bytes of the file, as stored, that this stream has taken so far. */
  readonly storedBytes: number;
  close(): Promise<void>;
}

/** The file as it is stored, for reading at any position. Fails if it has changed since it was listed. */
export async function openStored(file: StoredFile): Promise<ReadableFile> {
  if (file.copy !== undefined) return (await storageFor(file.copy)).open(file.copy);
  const address = addressOf(file.path);
  const end = file.length === undefined || file.sequential ? undefined : (file.start ?? 0) + file.length;
  try {
    return await (await storageFor(address)).open(address, { version: file.version, end });
  } catch (cause) {
    if (codeOf(cause) === "ENOENT") {
      throw new MillraceError(`${file.path} has been removed since the run was submitted. Submit it again.`, { cause });
    }
    if (codeOf(cause) === "EACCES") throw new MillraceError(`There is no permission to read ${file.path}.`, { cause });
    throw cause;
  }
}

/** The file's decompressed bytes, from the offset `from` in them to the end of the file, past the end of a split. */
export async function openBytes(file: StoredFile, from = 0): Promise<ByteStream> {
  const codec = file.compression && (await loadCodec(file.compression));
  const direct = !codec && !file.sequential;
  const stored = new StoredStream(await openStored(file), file, direct ? from : 0);
  const stream = codec ? new DecompressedStream(file, stored, codec.stream(stored, file.size)) : stored;
  try {
    if (!direct) await skip(stream, from);
  } catch (error) {
    await stream.close();
    throw error;
  }
  return stream;
}

/** The rest of a stream, or undefined if that is more than `limit` bytes. `expected` is a guess at its size. */
export async function readAll(stream: ByteStream, expected: number, limit: number): Promise<Buffer | undefined> {
  const chunks: Buffer[] = [];
  let total = 0;
  for (let size = expected + 1; total <= limit; size = Math.max(total, 4096)) {
    const chunk = Buffer.allocUnsafe(Math.min(size, limit + 1 - total));
    const count = await stream.read(chunk);
    chunks.push(chunk.subarray(0, count));
    total += count;
    if (count < chunk.length) return chunks.length === 1 ? chunks[0] : Buffer.concat(chunks);
  }
  return undefined;
}

async function skip(stream: ByteStream, count: number): Promise<void> {
  const scratch = Buffer.allocUnsafe(Math.min(count, 1 << 20));
  for (let left = count; left > 0; left -= scratch.length) {
    if ((await stream.read(scratch.subarray(0, left))) === 0) return;
  }
}

class StoredStream implements ByteStream {
  storedBytes = 0;
  private ended = false;
  private closed = false;

  constructor(
    private readonly handle: ReadableFile,
    private readonly file: StoredFile,
    private readonly from: number,
  ) {}

  async read(into: Uint8Array): Promise<number> {
    const { size, sequential, path } = this.file;
    const position = this.from + this.storedBytes;
    // Asking for no more than is there saves a small file the read that would only find its end.
    const wanted = sequential ? into.length : Math.min(into.length, size - position);
    if (wanted <= 0 || this.ended || this.closed) return 0;
    const count = await this.handle.read(wanted < into.length ? into.subarray(0, wanted) : into, position);
    this.storedBytes += count;
    this.ended = count < wanted;
    if (this.ended && !sequential) {
      throw new MillraceError(`${path} has become shorter since the run was submitted. Submit it again.`);
    }
    return count;
  }

  async close(): Promise<void> {
    if (this.closed) return;
    this.closed = true;
    await this.handle.close();
  }
}

class DecompressedStream implements ByteStream {
  private chunk: Uint8Array = Buffer.alloc(0);
  private taken = 0;

  constructor(
    private readonly file: StoredFile,
    private readonly stored: ByteStream,
    private readonly chunks: AsyncGenerator<Uint8Array>,
  ) {}

  get storedBytes(): number {
    return this.stored.storedBytes;
  }

  async read(into: Uint8Array): Promise<number> {
    let filled = 0;
    while (filled < into.length && (this.taken < this.chunk.length || (await this.nextChunk()))) {
      const piece = this.chunk.subarray(this.taken, this.taken + into.length - filled);
      into.set(piece, filled);
      filled += piece.length;
      this.taken += piece.length;
    }
    return filled;
  }

  async close(): Promise<void> {
    await this.chunks.return(undefined).finally(() => this.stored.close());
  }

  private async nextChunk(): Promise<boolean> {
    try {
      const { done, value } = await this.chunks.next();
      if (done) return false;
      this.chunk = value;
      this.taken = 0;
      return true;
    } catch (cause) {
      if (!(cause instanceof DamagedDataError)) throw cause;
      const { path, compression } = this.file;
      throw new MillraceError(`${path} is cut short, damaged, or not ${compression} data: ${messageOf(cause)}.`, {
        cause,
      });
    }
  }
}
