import type { Readable } from "node:stream";
import { ignoringCodes, TransientError, withRetries } from "../base/index.js";
import { connectionError } from "./connection.js";
import type { ReadableFile } from "./storage.js";

export interface RangeReply {
  readonly body: Readable;
  /** What the body covers, unless the file ends first. A server may send another range than it was asked for. */
  readonly start: number;
  readonly end: number;
  /** The whole file's, if known. */
  readonly size?: number;
}

/** Makes one request for the bytes from `start` up to `end`. Undefined if the file ends at or before `start`. */
export type FetchRange = (start: number, end: number) => Promise<RangeReply | undefined>;

interface Transfer {
  readonly body: Readable;
  readonly chunks: AsyncIterator<Buffer>;
  /** Where the body should end, unless the file does first. */
  readonly end: number;
  /** The bytes that have arrived and are not yet used, and where in the file they start. */
  pending: Buffer;
  position: number;
}

/** Reading past this many unwanted bytes is quicker than a new request. */
const SKIP_LIMIT = 256 * 1024;
const READ_AHEAD_GROWTH = 8;

/**
 * A remote file, read through range requests. A lone read asks for just its bytes. Reads in order share one streamed
 * reply, which runs to `expectedEnd`, or else grows with what has been read. A broken reply resumes where it broke.
 */
export class RangedFile implements ReadableFile {
  private size = Number.POSITIVE_INFINITY;
  private transfer?: Transfer;
  /** The stretch that the latest reads have covered, in order. */
  private stretch = { start: 0, end: 0 };
  private lastRead: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly label: string,
    private readonly fetchRange: FetchRange,
    private readonly expectedEnd = 0,
    /** Runs on closing, and throws if the file has changed. */
    private readonly verify?: () => Promise<unknown>,
  ) {}

  read(into: Uint8Array, position: number): Promise<number> {
    const read = this.lastRead.then(() => this.fill(into, position));
    this.lastRead = read.catch(() => {});
    return read;
  }

  async close(): Promise<void> {
    await this.lastRead;
    this.endTransfer();
    await this.verify?.();
  }

  private async fill(into: Uint8Array, position: number): Promise<number> {
    if (position !== this.stretch.end) this.stretch = { start: position, end: position };
    let filled = 0;
    while (filled < into.length && position + filled < this.size) {
      const count = await withRetries(() => this.copySome(into.subarray(filled), position + filled));
      if (count === 0) break;
      filled += count;
    }
    this.stretch.end = position + filled;
    return filled;
  }

  /** Copies at least one byte, unless the file has ended. */
  private async copySome(into: Uint8Array, position: number): Promise<number> {
    const transfer = this.transferNear(position) ?? (await this.startTransfer(position, into.length));
    if (!transfer) return 0;
    while (transfer.position + transfer.pending.length <= position) {
      transfer.position += transfer.pending.length;
      const chunk = await this.nextChunk(transfer);
      if (!chunk) return 0;
      transfer.pending = chunk;
    }
    const count = transfer.pending.copy(into, 0, position - transfer.position);
    // Seeing the reply's end frees its connection for the next request.
    if (position + count === Math.min(transfer.end, this.size)) {
      await transfer.chunks.next().catch(() => {});
      this.endTransfer();
    }
    return count;
  }

  private transferNear(position: number): Transfer | undefined {
    const { transfer } = this;
    if (!transfer || position < transfer.position || position >= transfer.end) return undefined;
    return position <= transfer.position + transfer.pending.length + SKIP_LIMIT ? transfer : undefined;
  }

  private async startTransfer(position: number, wanted: number): Promise<Transfer | undefined> {
    this.endTransfer();
    const readInOrder = position - Math.max(this.stretch.start, this.expectedEnd);
    const ahead = position < this.expectedEnd ? this.expectedEnd - position : readInOrder * READ_AHEAD_GROWTH;
    const reply = await this.fetchRange(position, position + Math.max(wanted, ahead));
    if (!reply) return undefined;
    const { body, start, end, size } = reply;
    // A body that fails between reads must not end the process. The next read gets the error.
    body.on("error", () => {});
    this.size = size ?? this.size;
    this.transfer = { body, chunks: body[Symbol.asyncIterator](), end, pending: Buffer.alloc(0), position: start };
    return this.transfer;
  }

  private async nextChunk(transfer: Transfer): Promise<Buffer | undefined> {
    const { done, value } = await transfer.chunks.next().catch((error) => {
      this.endTransfer();
      throw connectionError(this.label, error);
    });
    if (!done) return value;
    this.endTransfer();
    if (Number.isFinite(this.size) && transfer.position < this.size) {
      throw new TransientError(`${this.label}: the reply ended early, at byte ${transfer.position}.`);
    }
    this.size = transfer.position;
    return undefined;
  }

  private endTransfer(): void {
    this.transfer?.body.destroy();
    this.transfer = undefined;
  }
}

/** All of a small file, or undefined if it is missing. */
export async function readWholeFile(label: string, fetchRange: FetchRange): Promise<Buffer | undefined> {
  return withRetries(async () => {
    const reply = await fetchRange(0, Number.POSITIVE_INFINITY);
    const chunks = await reply?.body.toArray().catch((error) => Promise.reject(connectionError(label, error)));
    return Buffer.concat(chunks ?? []);
  }).catch(ignoringCodes("ENOENT"));
}
