/** Hadoop and the `lz4` command both end their files in `.lz4`, and frame the blocks differently. */

import { uncompressSync } from "lz4-napi";
import { type BlockCodec, type Codec, decoding } from "./codec.js";
import { FrameDecoder } from "./frames.js";
import { hadoopFraming } from "./hadoop-framing.js";
import { compressBlock } from "./lz4-compress.js";
import { frames, startsFrame } from "./lz4-frames.js";

/** The library wants the most that a block can hold before it, little-endian. */
const SIZE_BYTES = 4;

function decodeBlock(block: Uint8Array, size: number, dictionary?: Uint8Array): Uint8Array {
  const sized = Buffer.allocUnsafe(SIZE_BYTES + block.length);
  sized.writeUInt32LE(size);
  sized.set(block, SIZE_BYTES);
  return decoding(() => uncompressSync(sized, dictionary));
}

export const lz4Blocks: BlockCodec = { compress: compressBlock, decompress: decodeBlock };

export const lz4: Codec = hadoopFraming(lz4Blocks, (head) =>
  startsFrame(head) ? new FrameDecoder(frames(decodeBlock)) : undefined,
);
