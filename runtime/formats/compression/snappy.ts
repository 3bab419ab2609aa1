import { compressSync, uncompressSync } from "snappy";
import { type BlockCodec, decoding } from "./codec.js";
import { hadoopFraming } from "./hadoop-framing.js";

/** The library's own memory is freed only when the event loop turns, which a busy task may not let it do. */
const COPY = { copyOutputData: true };

export const snappyBlocks: BlockCodec = {
  compress: (block) => compressSync(block, COPY),
  decompress: (block) => decoding(() => uncompressSync(block, COPY) as Buffer),
};

export const snappy = hadoopFraming(snappyBlocks);
