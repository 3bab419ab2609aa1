import { brotliDecompressSync } from "node:zlib";
import type { CompressionCodec } from "hyparquet";
import type { ParquetCompression } from "../../../dsl/formats/parquet.js";
import { UsageError } from "../../errors.js";
import { type BlockCodec, loadBlockCodec, loadCodec } from "../compression/index.js";

const CODECS = {
  none: "UNCOMPRESSED",
  snappy: "SNAPPY",
  gzip: "GZIP",
  zstd: "ZSTD",
  lz4: "LZ4_RAW",
} as const satisfies Record<ParquetCompression, CompressionCodec>;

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

/** Undefined for a codec that is not supported. */
export async function loadDecompress(codec: CompressionCodec): Promise<Decompress | undefined> {
  if (codec === "BROTLI") return (page, size) => brotliDecompressSync(page, { maxOutputLength: size });
  // Spark's `lz4` has Hadoop's framing.
  if (codec === "LZ4") return (await loadCodec("lz4")).decompress;
  const name = (Object.keys(CODECS) as ParquetCompression[]).find((candidate) => CODECS[candidate] === codec);
  if (name === undefined) return undefined;
  return name === "none" ? (page) => page : (await loadBlockCodec(name)).decompress;
}
