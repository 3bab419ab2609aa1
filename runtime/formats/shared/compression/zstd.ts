/** zstd. A frame that fits in memory goes whole to one build of the reference library, and a longer one to another. */

import * as reference from "@bokuweb/zstd-wasm";
import xxhash from "xxhash-wasm";
import { type Codec, DamagedDataError, decodersOf, MAX_MEASURED_BYTES, UnreadableDataError } from "./codec.js";
import { FrameDecoder, type FrameParser, isSkippableFrame, NEXT_MAGIC, skipFrame } from "./frames.js";
import { type FrameHeader, MIN_WINDOW_LOG, streamedFrame, WINDOW_AT } from "./zstd-stream.js";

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

export const zstd: Codec = { compress, measure, ...decodersOf(() => new FrameDecoder(frames())) };

function measure(head: Buffer): number {
  let bytes = 0;
  for (const chunk of new FrameDecoder(frames()).push(head, false)) {
    bytes += chunk.length;
    if (bytes > MAX_MEASURED_BYTES) throw new RangeError("Too much to measure.");
  }
  return bytes;
}

/** The library has no option for a checksum, without which damage could pass for data. */
function compress(block: Uint8Array): Uint8Array {
  const frame = Buffer.concat([reference.compress(block, LEVEL), Buffer.alloc(CHECKSUM_BYTES)]);
  frame[DESCRIPTOR_AT] |= CHECKSUM_FLAG;
  frame.writeUInt32LE(Number(BigInt.asUintN(32, hashes.h64Raw(block))), frame.length - CHECKSUM_BYTES);
  return frame;
}

function* frames(): FrameParser {
  for (let started = false; ; started = true) {
    const magic = yield NEXT_MAGIC;
    if (magic.readUInt32LE(0) === MAGIC) yield* frame(magic);
    else if (isSkippableFrame(magic.readUInt32LE(0))) yield* skipFrame();
    else {
      // No frame is shorter than eight bytes, so a file that ends sooner is cut short.
      yield 4;
      throw new DamagedDataError(started ? "other bytes follow the end of a frame" : "incorrect header");
    }
  }
}

function* frame(magic: Buffer): FrameParser {
  const header = yield* readHeader(magic);
  const fits = Math.max(header.contentSize ?? Number.POSITIVE_INFINITY, header.window) <= WHOLE_FRAME_BYTES;
  const decodeBlock = fits ? undefined : streamedFrame(header);
  const pieces = [header.bytes];
  for (let last = false; !last; ) {
    const blockHeader = yield BLOCK_HEADER_BYTES;
    const block = blockHeader.readUIntLE(0, BLOCK_HEADER_BYTES);
    last = (block & 1) === 1;
    const length = ((block >>> 1) & 3) === REPEATED_BYTE_BLOCK ? 1 : block >>> 3;
    const content = yield length + (last ? header.checksumBytes : 0);
    if (decodeBlock) yield decodeBlock(blockHeader, content, last);
    else pieces.push(blockHeader, content);
  }
  if (fits) yield decodeWhole(Buffer.concat(pieces));
}

/** RFC 8878, section 3.1.1.1. */
function* readHeader(magic: Buffer): FrameParser<FrameHeader> {
  const first = yield 1;
  const [descriptor] = first;
  const singleSegment = (descriptor & SINGLE_SEGMENT_FLAG) !== 0;
  const dictionaryAt = singleSegment ? WINDOW_AT : WINDOW_AT + 1;
  const sizeAt = dictionaryAt + [0, 1, 2, 4][descriptor & 3];
  const sizeBytes = [singleSegment ? 1 : 0, 2, 4, 8][descriptor >>> 6];
  const bytes = Buffer.concat([magic, first, yield sizeAt + sizeBytes - WINDOW_AT]);
  if (sizeAt > dictionaryAt && bytes.readUIntLE(dictionaryAt, sizeAt - dictionaryAt) !== 0) {
    throw new UnreadableDataError("needs a zstd dictionary. Recompress it without one");
  }
  const contentSize =
    sizeBytes === 0 ? undefined : bytes.readUIntLE(sizeAt, Math.min(sizeBytes, 6)) + (sizeBytes === 2 ? 256 : 0);
  const [exponent, eighths] = [bytes[WINDOW_AT] >>> 3, bytes[WINDOW_AT] & 7];
  const window = singleSegment ? Number(contentSize) : 2 ** (MIN_WINDOW_LOG + exponent) * (1 + eighths / 8);
  const checksumBytes = descriptor & CHECKSUM_FLAG ? CHECKSUM_BYTES : 0;
  return { bytes, contentSize, window, singleSegment, checksumBytes };
}

function decodeWhole(frame: Buffer): Uint8Array {
  try {
    return reference.decompress(frame);
  } catch (cause) {
    throw new DamagedDataError("a frame does not decode, or fails its checksum", { cause });
  }
}
