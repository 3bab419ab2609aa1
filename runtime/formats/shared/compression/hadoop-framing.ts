/**
 * Hadoop's framing for snappy and lz4. A block is its raw length, then chunks that add up to it, each after its
 * compressed length. Lengths are 32-bit and big-endian. There is no checksum.
 */
import {
  type BlockCodec,
  bufferOf,
  type Codec,
  cutShort,
  DamagedDataError,
  decodersOf,
  type PushDecoder,
} from "./codec.js";

/** Hadoop's decoders need a chunk to fit their 256 KB buffers, raw and compressed. */
const WRITTEN_BLOCK_BYTES = 128 * 1024;
const MAX_CHUNK_BYTES = 64 << 20;

/** `ownFraming` gives a decoder for data in the library's own file format, which shares Hadoop's extension. */
export function hadoopFraming(blocks: BlockCodec, ownFraming: (head: Buffer) => PushDecoder | undefined): Codec {
  return {
    compress: (bytes) => frame(blocks, bytes),
    ...decodersOf((head) => ownFraming(head) ?? new FrameDecoder(blocks)),
  };
}

/** No bytes give no block, because Hadoop takes an empty block for the end of the file. */
function frame(blocks: BlockCodec, bytes: Uint8Array): Buffer {
  const pieces: Uint8Array[] = [];
  for (let at = 0; at < bytes.length; at += WRITTEN_BLOCK_BYTES) {
    const raw = bytes.subarray(at, at + WRITTEN_BLOCK_BYTES);
    const chunk = blocks.compress(raw);
    const lengths = Buffer.allocUnsafe(8);
    lengths.writeUInt32BE(raw.length, 0);
    lengths.writeUInt32BE(chunk.length, 4);
    pieces.push(lengths, chunk);
  }
  return Buffer.concat(pieces);
}

class FrameDecoder implements PushDecoder {
  private held: Buffer | undefined;
  private leftInBlock = 0;

  constructor(private readonly blocks: BlockCodec) {}

  *push(input: Uint8Array, last: boolean): Iterable<Uint8Array> {
    const bytes = this.held?.length ? Buffer.concat([this.held, input]) : bufferOf(input);
    let at = 0;
    while (at + 4 <= bytes.length) {
      const length = bytes.readUInt32BE(at);
      if (this.leftInBlock === 0) {
        this.leftInBlock = length;
        at += 4;
        continue;
      }
      if (length > MAX_CHUNK_BYTES) throw new DamagedDataError(`a chunk claims to be ${length} bytes long`);
      if (at + 4 + length > bytes.length) break;
      const most = Math.min(this.leftInBlock, MAX_CHUNK_BYTES);
      const raw = this.blocks.decompress(bytes.subarray(at + 4, at + 4 + length), most);
      if (raw.length > most) throw new DamagedDataError("a chunk is longer than its block");
      this.leftInBlock -= raw.length;
      at += 4 + length;
      yield raw;
    }
    this.held = bytes.subarray(at);
    if (last && (at < bytes.length || this.leftInBlock > 0)) throw cutShort();
  }
}
