/** The formats that Node has built in. A file of any of them is any number of members, then perhaps zeros. */
import { Readable, type Transform } from "node:stream";
import * as zlib from "node:zlib";
import { messageOf, orUndefined } from "../../../base/index.js";
import { type Codec, DamagedDataError, decoding, MAX_MEASURED_BYTES, readChunk, type StoredBytes } from "./codec.js";

const INPUT_BYTES = 512 * 1024;
const OUTPUT_BYTES = 1 << 20;
/** Up to this size, a trip to zlib's thread costs more than it saves. */
const SMALL_FILE_BYTES = 64 * 1024;

type InflateSync = (bytes: Uint8Array, options: zlib.ZlibOptions) => Buffer;
type CreateInflater = (options: zlib.ZlibOptions) => Transform & zlib.Zlib;

export const gzipMembers = zlibCodec(zlib.gzipSync, zlib.gunzipSync, zlib.createGunzip);
/** Hadoop's `.deflate`, which is zlib's own format. */
export const deflate = zlibCodec(zlib.deflateSync, zlib.inflateSync, zlib.createInflate);
/** What a zip archive holds. */
export const rawDeflate = zlibCodec(zlib.deflateRawSync, zlib.inflateRawSync, zlib.createInflateRaw);
/** Even a small file is streamed, since it may stand for gigabytes. */
export const brotli: Codec = {
  decompress: (bytes) => inflateAll(zlib.brotliDecompressSync, bytes),
  stream: (stored) => inflateAhead(zlib.createBrotliDecompress, new InputWindow(stored)),
};

function zlibCodec(deflateSync: InflateSync, inflateSync: InflateSync, create: CreateInflater): Codec {
  const decompress = (bytes: Uint8Array): Buffer => inflateAll(inflateSync, bytes);
  return {
    compress: (block) => deflateSync(block, { chunkSize: chunkSizeFor(block.length / 2) }),
    decompress,
    measure: (head) =>
      inflateSync(head, { finishFlush: zlib.constants.Z_SYNC_FLUSH, maxOutputLength: MAX_MEASURED_BYTES }).length,
    async *stream(stored, size) {
      if (size === 0 || size > SMALL_FILE_BYTES) yield* inflateAhead(create, new InputWindow(stored));
      else yield decompress(await readChunk(stored, size));
    },
  };
}

/** zlib's two bytes of header could start any file, so the rest of `head` is tried too. `whole` says that it is all. */
export function inflates(head: Uint8Array, whole: boolean): boolean {
  const finishFlush = whole ? zlib.constants.Z_FINISH : zlib.constants.Z_SYNC_FLUSH;
  return orUndefined(() => zlib.inflateSync(head, { finishFlush })) !== undefined;
}

/** Small outputs come from Buffer's pool, where zlib's default would allocate 16 KB each. */
function chunkSizeFor(expected: number): number {
  return Math.min(OUTPUT_BYTES, Math.ceil(expected) + 256);
}

function inflateAll(inflateSync: InflateSync, bytes: Uint8Array): Buffer {
  const members: Buffer[] = [];
  let rest = bytes;
  do {
    const options = { info: true, chunkSize: chunkSizeFor(4 * rest.length) };
    const result = decoding(() => inflateSync(rest, options)) as unknown as { buffer: Buffer; engine: zlib.Zlib };
    members.push(result.buffer);
    rest = rest.subarray(result.engine.bytesWritten);
  } while (!isPadding(rest));
  return members.length === 1 ? members[0] : Buffer.concat(members);
}

/** zlib's thread inflates the next megabyte while the caller works on this one. */
async function* inflateAhead(create: CreateInflater, input: InputWindow): AsyncGenerator<Uint8Array> {
  let start = 0;
  do {
    const options = { chunkSize: OUTPUT_BYTES, highWaterMark: 2 * OUTPUT_BYTES };
    const inflater = create(options);
    const feed = Readable.from(input.from(start), { highWaterMark: 1 });
    feed.on("error", (error) => inflater.destroy(error)).pipe(inflater);
    try {
      for await (const chunk of inflater) {
        input.forgetBefore(start + inflater.bytesWritten);
        yield chunk;
      }
    } catch (cause) {
      throw cause === feed.errored ? cause : new DamagedDataError(messageOf(cause), { cause });
    } finally {
      feed.destroy();
    }
    start += inflater.bytesWritten;
  } while (await hasMember(input, start));
}

async function hasMember(input: InputWindow, start: number): Promise<boolean> {
  let position = start;
  for await (const chunk of input.from(start)) {
    if (position === start && chunk[0] !== 0) return true;
    if (!isPadding(chunk)) throw new DamagedDataError(`a run of zeros at byte ${start}`);
    position += chunk.length;
    input.forgetBefore(position);
  }
  return false;
}

function isPadding(bytes: Uint8Array): boolean {
  return bytes.every((byte) => byte === 0);
}

/** Keeps what was read ahead of a member's end, for the next member. */
class InputWindow {
  private readonly chunks = new Map<number, Promise<Buffer>>();
  private latest: Promise<unknown> = Promise.resolve();
  private requested = 0;

  constructor(private readonly stored: StoredBytes) {}

  async *from(position: number): AsyncGenerator<Buffer> {
    let skip = position % INPUT_BYTES;
    for (let index = Math.floor(position / INPUT_BYTES); ; index++, skip = 0) {
      const chunk = await this.chunkAt(index);
      if (chunk === undefined || chunk.length <= skip) return;
      yield chunk.subarray(skip);
    }
  }

  forgetBefore(position: number): void {
    for (const index of this.chunks.keys()) if ((index + 1) * INPUT_BYTES <= position) this.chunks.delete(index);
  }

  private chunkAt(index: number): Promise<Buffer> | undefined {
    if (index === this.requested) {
      const chunk = this.latest.then(() => readChunk(this.stored, INPUT_BYTES));
      this.latest = chunk;
      this.chunks.set(this.requested++, chunk);
    }
    return this.chunks.get(index);
  }
}
