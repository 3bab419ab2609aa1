import { type ByteStream, openBytes, type StoredFile } from "../shared/files/index.js";
import { WritableReader } from "./writable-reader.js";

/** The stretch of a file that is in memory. `reader` is loaded with it, and `at` is the first byte not yet used. */
export class FileWindow {
  bytes: Buffer = Buffer.alloc(0);
  at = 0;

  /** True once `bytes` reaches the end of the file. */
  ended = false;
  readonly reader = new WritableReader();
  private store: Buffer = this.bytes;

  private constructor(
    private readonly stream: ByteStream,
    private readonly size: number,
    /** The offset in the file of `bytes[0]`. */
    public base: number,
  ) {}

  static async open(file: StoredFile, from: number): Promise<FileWindow> {
    return new FileWindow(await openBytes(file, from), file.sequential ? Number.POSITIVE_INFINITY : file.size, from);
  }

  get offset(): number {
    return this.base + this.at;
  }

  get available(): number {
    return this.bytes.length - this.at;
  }

  /** Drops the used bytes, and reads `count` more, or as many as the file has. */
  async extend(count: number): Promise<void> {
    const kept = this.available;
    const wanted = Math.min(count, this.size - this.base - this.bytes.length + 1);
    if (kept + wanted > this.store.length) this.store = Buffer.allocUnsafe(kept + wanted + (kept >>> 1));
    this.bytes.copy(this.store, 0, this.at);
    const read = await this.stream.read(this.store.subarray(kept, kept + wanted));
    this.ended = read < wanted;
    this.base += this.at;
    this.at = 0;
    this.bytes = this.store.subarray(0, kept + read);
    this.reader.load(this.bytes);
  }

  close(): Promise<void> {
    return this.stream.close();
  }
}
