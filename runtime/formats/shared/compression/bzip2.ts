/**
 * bzip2 through libbzip2, which alone reads the randomised blocks that Hadoop still writes.
 * The library takes whole buffers, so each block is found by its marker and handed over as a stream of its own.
 */
import Bzip2 from "@foxglove/wasm-bz2";
import { messageOf } from "../../../base/index.js";
import { type Codec, cutShort, DamagedDataError, decodersOf, decoding, type PushDecoder } from "./codec.js";

const BLOCK_MARKER = 0x314159265359;
const END_MARKER = 0x177245385090;
const MARKER_BITS = 48;
const CHECKSUM_BITS = 32;
const STREAM_HEADER = /^BZh[1-9]/;
/** 900,000 symbols of at most 20 bits, and their tables. */
const MAX_STORED_BLOCK_BYTES = 2_400_000;
const USUAL_BLOCK_BYTES = 2 << 20;
/** Every 5 of a block's 900,000 bytes can stand for 259. */
const MAX_BLOCK_BYTES = 47_000_000;

const library = await loadLibrary();
const MARKER_PAIRS = markerPairs();

export const bzip2: Codec = decodersOf(() => new BlockDecoder());

class BlockDecoder implements PushDecoder {
  private bytes: Buffer = Buffer.alloc(0);
  private bit = 0;
  private streams = 0;
  /** Of the blocks so far; undefined between streams. */
  private checksum: number | undefined;

  *push(input: Uint8Array, last: boolean): Iterable<Uint8Array> {
    this.bytes = Buffer.concat([this.bytes.subarray(this.bit >>> 3), input]);
    this.bit &= 7;
    while (this.bytes.length - (this.bit >>> 3) > (last ? 0 : MAX_STORED_BLOCK_BYTES)) {
      if (this.checksum === undefined) this.startStream();
      else if (this.bit + MARKER_BITS + CHECKSUM_BITS > 8 * this.bytes.length) throw cutShort();
      else if (bitsAt(this.bytes, this.bit, MARKER_BITS) === END_MARKER) this.endStream();
      else yield this.nextBlock(this.checksum);
    }
    if (last && (this.checksum !== undefined || this.streams === 0)) throw cutShort();
  }

  private startStream(): void {
    const at = this.bit >>> 3;
    if (!STREAM_HEADER.test(this.bytes.toString("latin1", at, at + 4))) {
      throw new DamagedDataError(this.streams > 0 ? "other bytes follow the end of a stream" : "incorrect header");
    }
    this.bit += 32;
    this.streams++;
    this.checksum = 0;
  }

  private endStream(): void {
    const recorded = bitsAt(this.bytes, this.bit + MARKER_BITS, CHECKSUM_BITS);
    if (recorded !== this.checksum) throw new DamagedDataError("incorrect data check");
    this.bit = (this.bit + MARKER_BITS + CHECKSUM_BITS + 7) & ~7;
    this.checksum = undefined;
  }

  private nextBlock(checksum: number): Uint8Array {
    const { bytes, bit } = this;
    this.checksum = (((checksum << 1) | (checksum >>> 31)) ^ bitsAt(bytes, bit + MARKER_BITS, CHECKSUM_BITS)) >>> 0;
    this.bit = nextMarker(bytes, bit);
    try {
      return decodeBlock(bytes, bit, this.bit);
    } catch {
      // About once in 20 TB, a block's own bits spell a marker.
      this.bit = nextMarker(bytes, this.bit);
      return decoding(() => decodeBlock(bytes, bit, this.bit));
    }
  }
}

function decodeBlock(bytes: Buffer, start: number, end: number): Uint8Array {
  const length = (end - start + 7) >>> 3;
  const stream = Buffer.alloc(4 + length + (MARKER_BITS + CHECKSUM_BITS) / 8);
  stream.write("BZh9");
  const shift = start & 7;
  for (let from = start >>> 3, to = 4; to < 4 + length; from++, to++) {
    stream[to] = (bytes[from] << shift) | (bytes[from + 1] >>> (8 - shift));
  }
  const trailer = 32 + end - start;
  putBits(stream, trailer, MARKER_BITS, END_MARKER);
  putBits(stream, trailer + MARKER_BITS, CHECKSUM_BITS, bitsAt(bytes, start + MARKER_BITS, CHECKSUM_BITS));
  try {
    return library.decompress(stream, USUAL_BLOCK_BYTES);
  } catch (error) {
    if (!messageOf(error).includes("OUTBUFF_FULL")) throw error;
    return library.decompress(stream, MAX_BLOCK_BYTES);
  }
}

/** The bit at which the marker after the one at `previous` starts. */
function nextMarker(bytes: Buffer, previous: number): number {
  for (let at = (previous + MARKER_BITS) >>> 3; at + 6 <= bytes.length; at++) {
    if (MARKER_PAIRS[(bytes[at + 1] << 8) | bytes[at + 2]] === 0) continue;
    for (let bit = 8 * at; bit < 8 * at + 8; bit++) {
      const found = bitsAt(bytes, bit, MARKER_BITS);
      if (found === BLOCK_MARKER || found === END_MARKER) return bit;
    }
  }
  throw new DamagedDataError("a block has no end");
}

/** Marks what the second and third bytes of a marker can be, at each of its eight alignments. */
function markerPairs(): Uint8Array {
  const pairs = new Uint8Array(1 << 16);
  for (const marker of [BLOCK_MARKER, END_MARKER]) {
    for (let shift = 0; shift < 8; shift++) pairs[Math.floor(marker / 2 ** (24 + shift)) & 0xffff] = 1;
  }
  return pairs;
}

function bitsAt(bytes: Buffer, start: number, count: number): number {
  let value = 0;
  for (let bit = start; bit < start + count; bit++) value = 2 * value + ((bytes[bit >>> 3] >>> (7 - (bit & 7))) & 1);
  return value;
}

function putBits(bytes: Buffer, start: number, count: number, value: number): void {
  for (let bit = start + count - 1, rest = value; bit >= start; bit--, rest = Math.floor(rest / 2)) {
    const mask = 0x80 >>> (bit & 7);
    bytes[bit >>> 3] = rest % 2 === 1 ? bytes[bit >>> 3] | mask : bytes[bit >>> 3] & ~mask;
  }
}

/** Starting the library adds handlers that rethrow every uncaught error of the process, so they are taken off. */
async function loadLibrary(): Promise<Bzip2> {
  const events: NodeJS.EventEmitter = process;
  const before = ["uncaughtException", "unhandledRejection"].map((event) => [event, events.listeners(event)] as const);
  const starting = Bzip2.init();
  for (const [event, listeners] of before) {
    for (const added of events.listeners(event).slice(listeners.length)) events.off(event, added as () => void);
  }
  return starting;
}
