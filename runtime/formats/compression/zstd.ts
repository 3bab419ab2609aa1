/**
 * zstd. A frame that fits in memory goes whole to the reference library. That has no streaming interface, so a longer
 * one goes block by block to fzstd, which checks neither its size nor its checksum: that is done here.
 */
import * as reference from "@bokuweb/zstd-wasm";
import { Decompress } from "fzstd";
import xxhash from "xxhash-wasm";
import { type Codec, cutShort, DamagedDataError, decodersOf, decoding, type PushDecoder } from "./codec.js";

const MAGIC = 0xfd2fb528;
const SKIPPABLE_MAGIC = 0x184d2a5;
const DESCRIPTOR_AT = 4;
const CHECKSUM_FLAG = 4;
const SINGLE_SEGMENT_FLAG = 32;
const CHECKSUM_BYTES = 4;
const BLOCK_HEADER_BYTES = 3;
const REPEATED_BYTE_BLOCK = 1;
const WHOLE_FRAME_BYTES = 16 << 20;
/** What the `zstd` command accepts by default. */
const MAX_WINDOW_BYTES = 128 << 20;
const LEVEL = 3;

const [hashes] = await Promise.all([xxhash(), reference.init()]);

export const zstd: Codec = { compress, ...decodersOf(() => new FrameDecoder()) };

/** The library has no option for a checksum, without which damage could pass for data. */
function compress(block: Uint8Array): Uint8Array {
  const frame = Buffer.concat([reference.compress(block, LEVEL), Buffer.alloc(CHECKSUM_BYTES)]);
  frame[DESCRIPTOR_AT] |= CHECKSUM_FLAG;
  frame.writeUInt32LE(lowBits(hashes.h64Raw(block)), frame.length - CHECKSUM_BYTES);
  return frame;
}

interface FrameHeader {
  readonly length: number;
  readonly contentSize?: number;
  readonly checksumBytes: number;
}

interface Frame {
  /** Takes the header, then each block, the last with the checksum after it. */
  add(piece: Buffer, last: boolean): Uint8Array[];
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
    return decoding(() => open.frame.add(this.take(length), last));
  }

  private startFrame(): Uint8Array[] | undefined {
    if (this.bytes.length < 8) return undefined;
    this.started = true;
    const magic = this.bytes.readUInt32LE(0);
    if (magic >>> 4 === SKIPPABLE_MAGIC) {
      this.toSkip = 8 + this.bytes.readUInt32LE(4);
      return [];
    }
    if (magic !== MAGIC) throw new DamagedDataError("incorrect header");
    const header = headerOf(this.bytes);
    if (!header) return undefined;
    const fits = header.contentSize !== undefined && header.contentSize <= WHOLE_FRAME_BYTES;
    const frame = fits ? wholeFrame() : streamedFrame(header);
    this.open = { header, frame };
    return decoding(() => frame.add(this.take(header.length), false));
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
  const single = (descriptor & SINGLE_SEGMENT_FLAG) !== 0;
  const sizeAt = DESCRIPTOR_AT + (single ? 1 : 2) + [0, 1, 2, 4][descriptor & 3];
  const sizeBytes = [single ? 1 : 0, 2, 4, 8][descriptor >>> 6];
  if (bytes.length < sizeAt + sizeBytes) return undefined;
  const contentSize =
    sizeBytes === 0 ? undefined : bytes.readUIntLE(sizeAt, Math.min(sizeBytes, 6)) + (sizeBytes === 2 ? 256 : 0);
  const window = single ? Number(contentSize) : 2 ** (10 + (bytes[DESCRIPTOR_AT + 1] >>> 3));
  if (window > MAX_WINDOW_BYTES) {
    throw new DamagedDataError("a frame needs a window of more than 128 MB. Compress it without --long");
  }
  return { length: sizeAt + sizeBytes, contentSize, checksumBytes: descriptor & CHECKSUM_FLAG ? CHECKSUM_BYTES : 0 };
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

function streamedFrame({ contentSize, checksumBytes }: FrameHeader): Frame {
  const hash = hashes.create64();
  const chunks: Uint8Array[] = [];
  let size = 0;
  const decoder = new Decompress((chunk) => {
    if (checksumBytes > 0) hash.update(chunk);
    size += chunk.length;
    chunks.push(chunk);
  });
  return {
    add(piece, last) {
      decoder.push(piece, last);
      if (last && size !== (contentSize ?? size)) throw new DamagedDataError("incorrect length check");
      if (last && checksumBytes > 0 && lowBits(hash.digest()) !== piece.readUInt32LE(piece.length - checksumBytes)) {
        throw new DamagedDataError("incorrect data check");
      }
      return chunks.splice(0);
    },
  };
}

function lowBits(hash: bigint): number {
  return Number(BigInt.asUintN(32, hash));
}
