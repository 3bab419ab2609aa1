/**
 * Two builds of one library. The native one frees what it has compressed only when the event loop turns, which a
 * reducer may never let it do. The WebAssembly one decompresses only a block whose exact size is known.
 */
import { uncompressSync } from "lz4-napi";
import { compress } from "lz4-wasm-nodejs";
import { type BlockCodec, decoding } from "./codec.js";
import { hadoopFraming } from "./hadoop-framing.js";

/** Both put the raw size, little-endian, before each block. */
const SIZE_BYTES = 4;

export const lz4Blocks: BlockCodec = {
  compress: (block) => compress(block).subarray(SIZE_BYTES),
  decompress(block, size) {
    const sized = Buffer.allocUnsafe(SIZE_BYTES + block.length);
    sized.writeUInt32LE(size);
    sized.set(block, SIZE_BYTES);
    return decoding(() => uncompressSync(sized));
  },
};

export const lz4 = hadoopFraming(lz4Blocks);
