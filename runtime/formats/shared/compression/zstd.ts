/** zstd. A frame that fits in memory goes whole to one build of the reference library, and a longer one to another. */
import * as reference from "@bokuweb/zstd-wasm";
import xxhash from "xxhash-wasm";
import {
  type Codec,
  cutShort,
  DamagedDataError,
  decodersOf,
  isSkippableFrame,
  type PushDecoder,
  UnreadableDataError,
} from "./codec.js";
import { type Frame, type FrameHeader, MIN_WINDOW_LOG, streamedFrame, WINDOW_AT } from "./zstd-stream.js";

const MAGIC = 0xfd2fb528;
const DESCRIPTOR_AT = 4;
const CHECKSUM_FLAG = 4;
const SINGLE_SEGMENT_FLAG = 32;
const CHECKSUM_BYTES = 4;
const BLOCK_HEADER_BYTES = 3;
const REPEATED_BYTE_BLOCK = 1;
const WHOLE_FRAME_BYTES = 16 << 20;
const LEVEL = 3;

const [hashes] = await Promise.all([xxhash(), reference.init()]);

export const zstd: Codec = { compress, ...decodersOf(() => new FrameDecoder()) };

/** The library has no option for a checksum, without which damage could pass for data. */
function compress(block: Uint8Array): Uint8Array {
  const frame = Buffer.concat([reference.compress(block, LEVEL), Buffer.alloc(CHECKSUM_BYTES)]);
  frame[DESCRIPTOR_AT] |= CHECKSUM_FLAG;
  frame.writeUInt32LE(Number(BigInt.asUintN(32, hashes.h64Raw(block))), frame.length - CHECKSUM_BYTES);
  return frame;
}

class FrameDecoder implements PushDecoder {
  private bytes: Buffer = Buffer.alloc(0);
  private open: { readonly header: FrameHeader; readonly frame: Frame } | undefined;
  private toSkip = 0;
  private started = false;

  *push(input: Uint8Array, last: boolean): Iterable<Uint8Array> {
    this.bytes = Buffer.concat([this.bytes, input]);
    for (let chunks = this.step(); chunks; chunks = this.step()) yield* chunks;
    if (last && (this.bytes.length > 0 || this.open || this.toSkip > 0 || !this.started)) throw cutShort();
  }

  /** Undefined when more input is needed. */
  private step(): Uint8Array[] | undefined {
    this.toSkip -= this.take(this.toSkip).length;
    const { bytes, open } = this;
    if (!open) return this.startFrame();
    if (bytes.length < BLOCK_HEADER_BYTES) return undefined;
    const block = bytes.readUIntLE(0, BLOCK_HEADER_BYTES);
    const last = (block & 1) === 1;
    const content = ((block >>> 1) & 3) === REPEATED_BYTE_BLOCK ? 1 : block >>> 3;
    const length = BLOCK_HEADER_BYTES + content + (last ? open.header.checksumBytes : 0);
    if (bytes.length < length) return undefined;
    if (last) this.open = undefined;
    return open.frame.add(this.take(length), last);
  }

  private startFrame(): Uint8Array[] | undefined {
    if (this.bytes.length < 8) return undefined;
    const magic = this.bytes.readUInt32LE(0);
    if (magic !== MAGIC && !isSkippableFrame(magic)) {
      throw new DamagedDataError(this.started ? "other bytes follow the end of a frame" : "incorrect header");
    }
    if (magic !== MAGIC) {
      this.started = true;
      this.toSkip = 8 + this.bytes.readUInt32LE(4);
      return [];
    }
    const header = headerOf(this.bytes);
    if (!header) return undefined;
    this.started = true;
    const fits = Math.max(header.contentSize ?? Number.POSITIVE_INFINITY, header.window) <= WHOLE_FRAME_BYTES;
    const frame = fits ? wholeFrame() : streamedFrame(header);
    this.open = { header, frame };
    return frame.add(this.take(header.length), false);
  }

  private take(count: number): Buffer {
    const taken = this.bytes.subarray(0, count);
    this.bytes = this.bytes.subarray(taken.length);
    return taken;
  }
}

/** RFC 8878, section 3.1.1.1. */
function headerOf(bytes: Buffer): FrameHeader | undefined {
  const descriptor = bytes[DESCRIPTOR_AT];
  const singleSegment = (descriptor & SINGLE_SEGMENT_FLAG) !== 0;
  const dictionaryAt = singleSegment ? WINDOW_AT : WINDOW_AT + 1;
  const sizeAt = dictionaryAt + [0, 1, 2, 4][descriptor & 3];
  const sizeBytes = [singleSegment ? 1 : 0, 2, 4, 8][descriptor >>> 6];
  if (bytes.length < sizeAt + sizeBytes) return undefined;
  if (sizeAt > dictionaryAt && bytes.readUIntLE(dictionaryAt, sizeAt - dictionaryAt) !== 0) {
    throw new UnreadableDataError("needs a zstd dictionary. Recompress it without one");
  }
  const contentSize =
    sizeBytes === 0 ? undefined : bytes.readUIntLE(sizeAt, Math.min(sizeBytes, 6)) + (sizeBytes === 2 ? 256 : 0);
  const [exponent, eighths] = [bytes[WINDOW_AT] >>> 3, bytes[WINDOW_AT] & 7];
  const window = singleSegment ? Number(contentSize) : 2 ** (MIN_WINDOW_LOG + exponent) * (1 + eighths / 8);
  const checksumBytes = descriptor & CHECKSUM_FLAG ? CHECKSUM_BYTES : 0;
  return { length: sizeAt + sizeBytes, contentSize, window, singleSegment, checksumBytes };
}

function wholeFrame(): Frame {
  const pieces: Buffer[] = [];
  return {
    add(piece, last) {
      pieces.push(piece);
      if (!last) return [];
      try {
        return [reference.decompress(Buffer.concat(pieces))];
      } catch (cause) {
        throw new DamagedDataError("a frame does not decode, or fails its checksum", { cause });
      }
    },
  };
}
