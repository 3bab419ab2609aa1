import { crc32 } from "node:zlib";
import { orUndefined } from "../../base/index.js";
import { type ByteBuffer, viewOf } from "../../codec/index.js";
import type { StoredFile } from "../shared/files/index.js";
import { type Chunk, readInto, unreadable } from "./footer.js";
import { type PageHeader, parquetHeader } from "./library.js";

/** A header is longer than the first size only if it holds the statistics of long strings. */
const HEADER_SIZES = [1024, 256 * 1024, 16 * 1024 * 1024];
/** Whether compressed or not. */
const MAX_PAGE_BYTES = 1024 * 1024 * 1024;

export interface StoredPage {
  readonly header: PageHeader;
  /** Valid until the next page is asked for. */
  readonly bytes: Uint8Array;
}

/** The pages of one column in one row group, with no more in memory than a page or `readBytes`. */
export class PageStream {
  private held: Uint8Array = new Uint8Array(0);
  /** Where the first byte that is not yet held is. */
  private position: number;
  private readonly end: number;

  constructor(
    private readonly file: StoredFile,
    chunk: Chunk,
    private readonly readBytes: number,
    private readonly buffer: ByteBuffer,
  ) {
    this.position = chunk.start;
    this.end = this.position + chunk.length;
    if (!(this.position >= 0 && this.end <= file.size)) throw unreadable(file.path, "a column lies outside the file");
  }

  async next(): Promise<StoredPage> {
    // Most pages are held already, and each `await` costs as much as reading a header.
    const header = this.heldHeader() ?? (await this.nextHeader());
    const size = header.compressed_page_size;
    if (![size, header.uncompressed_page_size].every((bytes) => bytes >= 0 && bytes <= MAX_PAGE_BYTES)) {
      throw this.damaged(`has a size that is not between 0 and the limit of ${MAX_PAGE_BYTES} bytes`);
    }
    if (this.held.length < size) await this.hold(size);
    if (this.held.length < size) throw this.damaged("is cut short");
    const bytes = this.held.subarray(0, size);
    if (header.crc !== undefined && header.crc >>> 0 !== crc32(bytes)) throw this.damaged("fails its checksum");
    this.held = this.held.subarray(size);
    return { header, bytes };
  }

  private async nextHeader(): Promise<PageHeader> {
    for (const size of HEADER_SIZES) {
      await this.hold(size);
      const header = this.heldHeader();
      if (header) return header;
    }
    throw this.damaged("has no valid header");
  }

  private heldHeader(): PageHeader | undefined {
    const parsed = this.held.length > 0 ? parseHeader(this.held) : undefined;
    if (parsed === undefined || (parsed.length === this.held.length && this.position < this.end)) return undefined;
    this.held = this.held.subarray(parsed.length);
    return parsed.header;
  }

  /** Holds `count` bytes, or all that are left. */
  private async hold(count: number): Promise<void> {
    const { held } = this;
    if (held.length >= count || this.position >= this.end) return;
    const more = Math.min(Math.max(count - held.length + HEADER_SIZES[0], this.readBytes), this.end - this.position);
    this.buffer.reserve(held.length + more);
    this.held = this.buffer.bytes.subarray(0, held.length + more);
    this.held.set(held);
    await readInto(this.file, this.held.subarray(held.length), this.position);
    this.position += more;
  }

  private damaged(problem: string): Error {
    return unreadable(this.file.path, `the page near offset ${this.position - this.held.length} ${problem}`);
  }
}

/** Undefined if the bytes end inside the header, or are no header. */
function parseHeader(bytes: Uint8Array): { header: PageHeader; length: number } | undefined {
  const reader = { view: viewOf(bytes), offset: 0 };
  const header = orUndefined(() => parquetHeader(reader));
  return header && reader.offset <= bytes.length ? { header, length: reader.offset } : undefined;
}
