import { createRequire } from "node:module";
import { type BlockCodec, decoding, UnreadableDataError } from "./codec.js";
import { hadoopFraming } from "./hadoop-framing.js";

// Importing a CommonJS package from a module would parse it twice.
const { compressSync, uncompressSync }: typeof import("snappy") = createRequire(import.meta.url)("snappy");

/** The library's own memory is freed only when the event loop turns, which a busy task may not let it do. */
const COPY = { copyOutputData: true };
const STREAM_MAGIC = Buffer.from("ff060000", "hex");

export const snappyBlocks: BlockCodec = {
  compress: (block) => compressSync(block, COPY),
  decompress: (block) => decoding(() => uncompressSync(block, COPY) as Buffer),
};

export const snappy = hadoopFraming(snappyBlocks, (head) => {
  if (STREAM_MAGIC.compare(head, 0, Math.min(head.length, STREAM_MAGIC.length)) !== 0) return undefined;
  throw new UnreadableDataError("is in snappy's own stream format, not Hadoop's. Recompress it with gzip or zstd");
});
