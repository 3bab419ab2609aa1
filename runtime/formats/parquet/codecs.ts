import { brotliDecompressSync } from "node:zlib";
import type { ParquetCompression } from "../../../dsl/formats/parquet.js";
import { UsageError } from "../../base/index.js";
import { viewOf } from "../../codec/index.js";
import { type BlockCodec, loadBlockCodec, loadCodec } from "../shared/compression/index.js";
import type { CompressionCodec } from "./library.js";

const CODECS = {
  none: "UNCOMPRESSED",
  snappy: "SNAPPY",
  gzip: "GZIP",
  zstd: "ZSTD",
  lz4: "LZ4_RAW",
} as const satisfies Record<ParquetCompression, CompressionCodec>;

const MAX_FRAME_BYTES = 2 ** 28 - 1;

export interface PageCompressor {
  readonly codec: CompressionCodec;
  compress(page: Uint8Array): Uint8Array;
}

export type Decompress = BlockCodec["decompress"];

export async function loadPageCompressor(name: ParquetCompression = "snappy"): Promise<PageCompressor> {
  if (!Object.hasOwn(CODECS, name)) {
    throw new UsageError(`Parquet has no "${name}" compression. Use one of ${Object.keys(CODECS).join(", ")}.`);
  }
  return { codec: CODECS[name], compress: name === "none" ? (page) => page : (await loadBlockCodec(name)).compress };
}

/** For a page that is not compressed, whose stored bytes the next page will overwrite. */
export function copyOf(page: Uint8Array): Uint8Array {
  return new Uint8Array(page);
}

/** Undefined for a codec that is not supported. */
export async function loadDecompress(codec: CompressionCodec): Promise<Decompress | undefined> {
  if (codec === "BROTLI") return (page, size) => brotliDecompressSync(page, { maxOutputLength: size });
  if (codec === "LZ4") {
    const [framed, bare] = await Promise.all([loadCodec("lz4"), loadBlockCodec("lz4")]);
    return (page, size) => (isFramed(page, size) ? framed : bare).decompress(page, size);
  }
  const name = (Object.keys(CODECS) as ParquetCompression[]).find((candidate) => CODECS[candidate] === codec);
  if (name === undefined) return undefined;
  return name === "none" ? copyOf : (await loadBlockCodec(name)).decompress;
}

/**
 * Spark's `LZ4` has Hadoop's framing, which starts with a length, and fastparquet's is a bare block.
 * A block starts with a count of literals that is never 0, in its highest bits, and so with no such length.
 */
function isFramed(page: Uint8Array, size: number): boolean {
  return page.length >= 8 && viewOf(page).getUint32(0) <= Math.min(size, MAX_FRAME_BYTES);
}
