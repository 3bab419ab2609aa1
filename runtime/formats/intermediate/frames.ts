import { crc32 } from "node:zlib";
import { MillraceError } from "../../base/index.js";
import { ByteBuffer } from "../../codec/index.js";
import type { ReadableFile } from "../../storage/index.js";
import type { FileSplit } from "../shared/files/index.js";
import { FRAME_HEAD_BYTES, type Header, MAGIC, PREAMBLE_BYTES, TRAILER_BYTES, VERSION } from "./layout.js";

/** Reads and checks the frames that start within one split. */
export class FrameReader {
  /** The last frame read. */
  readonly payload = new ByteBuffer();
  /** Where the next frame starts. */
  offset = 0;
  /** The head of the frame at `offset`, which is read with the frame before. */
  private readonly head = Buffer.alloc(FRAME_HEAD_BYTES);
  private ended = false;

  constructor(
    private readonly file: ReadableFile,
    private readonly split: FileSplit,
  ) {}

  /** Reads the header, and moves to the split's first block. */
  async start(): Promise<Header> {
    const first = Buffer.alloc(PREAMBLE_BYTES + FRAME_HEAD_BYTES);
    await this.file.read(first, 0);
    this.checkPreamble(first);
    first.copy(this.head, 0, PREAMBLE_BYTES);
    this.offset = PREAMBLE_BYTES;
    await this.readFrame();
    const header = JSON.parse(this.payload.contents().toString());
    if (this.offset < this.split.start) await this.skipToSplit();
    return header;
  }

  /** Reads a block into `payload`, and returns its number of records: 0 at the end of the split. */
  async nextBlock(): Promise<number> {
    const { start, length, size } = this.split;
    // The last split reads on to the index, and so notices a file that was cut short between two blocks.
    if (this.ended || (this.offset >= start + length && start + length < size)) return 0;
    const records = await this.readFrame();
    this.ended = records === 0;
    if (this.ended && this.offset + TRAILER_BYTES !== size) throw this.damaged();
    return records;
  }

  private checkPreamble(bytes: Buffer): void {
    const { path } = this.split;
    if (!MAGIC.equals(bytes.subarray(0, MAGIC.length))) {
      throw new MillraceError(`${path} is not an intermediate file of a pipeline.`);
    }
    if (bytes[MAGIC.length] === VERSION) return;
    throw new MillraceError(
      `${path} has version ${bytes[MAGIC.length]} of the intermediate format, and this Millrace reads ` +
        `version ${VERSION}. Run the pipeline again from its start.`,
    );
  }

  private async skipToSplit(): Promise<void> {
    const trailer = Buffer.alloc(TRAILER_BYTES);
    const trailerAt = this.split.size - TRAILER_BYTES;
    await this.file.read(trailer, trailerAt);
    await this.seek(trailerAt - trailer.readUInt32LE());
    if ((await this.readFrame()) !== 0) throw this.damaged();
    let offset = PREAMBLE_BYTES;
    for (let at = 0; at < this.payload.length && offset < this.split.start; at += 4) {
      offset += this.payload.bytes.readUInt32LE(at);
    }
    await this.seek(offset);
  }

  private async seek(offset: number): Promise<void> {
    if (offset < 0) throw this.damaged();
    this.offset = offset;
    await this.file.read(this.head, offset);
  }

  private async readFrame(): Promise<number> {
    const { head, payload } = this;
    const [length, records, checksum] = [0, 4, 8].map((at) => head.readUInt32LE(at));
    const start = this.offset + FRAME_HEAD_BYTES;
    if (start + length + TRAILER_BYTES > this.split.size) throw this.damaged();
    payload.length = 0;
    payload.reserve(length + FRAME_HEAD_BYTES);
    await this.file.read(payload.bytes.subarray(0, length + FRAME_HEAD_BYTES), start);
    payload.length = length;
    if (length + records === 0 || crc32(payload.contents(), records) !== checksum) throw this.damaged();
    payload.bytes.copy(head, 0, length, length + FRAME_HEAD_BYTES);
    this.offset = start + length;
    return records;
  }

  private damaged(): MillraceError {
    return new MillraceError(
      `${this.split.path} is damaged or cut short near offset ${this.offset}. Run the pipeline again from its start.`,
    );
  }
}
