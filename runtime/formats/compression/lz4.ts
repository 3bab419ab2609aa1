import { compressSync, uncompressSync } from "lz4-napi";
import { type BlockCodec, bufferOf, decoding } from "./codec.js";
import { hadoopFraming } from "./hadoop-framing.js";

/** The library puts the raw size, little-endian, before each block. */
const SIZE_BYTES = 4;

export const lz4Blocks: BlockCodec = {
  compress: (block) => compressSync(bufferOf(block)).subarray(SIZE_BYTES),
  decompress(block, size) {
    const sized = Buffer.allocUnsafe(SIZE_BYTES + block.length);
    sized.writeUInt32LE(size);
    sized.set(block, SIZE_BYTES);
    return decoding(() => uncompressSync(sized));
  },
};

export const lz4 = hadoopFraming(lz4Blocks);
