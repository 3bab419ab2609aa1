/** Compression by name. Each library loads on first use. */
import type { Compression } from "../../../dsl/ports.js";
import { UsageError } from "../../errors.js";
import type { BlockCodec, Codec } from "./codec.js";

export { type BlockCodec, type Codec, DamagedDataError } from "./codec.js";

/** bzip2 is read but not written. */
export type CompressionName = Compression | "bzip2";

export interface Compressor {
  readonly extension: string;
  /** The results can be concatenated. For a file with no bytes, compress one empty block. */
  compress(block: Uint8Array): Uint8Array;
}

const CODECS: Record<CompressionName, { extensions: string[]; load(): Promise<Codec> }> = {
  gzip: { extensions: [".gz", ".gzip"], load: async () => (await import("./zlib.js")).gzip },
  deflate: { extensions: [".deflate"], load: async () => (await import("./zlib.js")).deflate },
  bzip2: { extensions: [".bz2"], load: async () => (await import("./bzip2.js")).bzip2 },
  zstd: { extensions: [".zst", ".zstd"], load: async () => (await import("./zstd.js")).zstd },
  snappy: { extensions: [".snappy"], load: async () => (await import("./snappy.js")).snappy },
  lz4: { extensions: [".lz4"], load: async () => (await import("./lz4.js")).lz4 },
};

const NAMES = Object.keys(CODECS) as CompressionName[];
const BY_EXTENSION = new Map(NAMES.flatMap((name) => CODECS[name].extensions.map((extension) => [extension, name])));
const loaded: Partial<Record<CompressionName, Promise<Codec>>> = {};

/** By the extension, in either letter case. */
export function compressionOf(path: string): CompressionName | undefined {
  return BY_EXTENSION.get(path.slice(path.lastIndexOf(".")).toLowerCase());
}

export function loadCodec(name: CompressionName): Promise<Codec> {
  loaded[name] ??= CODECS[name].load();
  return loaded[name];
}

/** Also a `PartFormat`'s `extension` and `compress`. */
export async function loadCompressor(name: Compression): Promise<Compressor> {
  const compress = NAMES.includes(name) && (await loadCodec(name)).compress;
  if (!compress) {
    throw new UsageError(`Millrace cannot write "${name}" compression. Use gzip, deflate, zstd, snappy or lz4.`);
  }
  return { extension: CODECS[name].extensions[0], compress };
}

/** Blocks as Parquet holds them: `lz4` is its LZ4_RAW. */
export async function loadBlockCodec(name: Compression): Promise<BlockCodec> {
  if (name === "snappy") return (await import("./snappy.js")).snappyBlocks;
  if (name === "lz4") return (await import("./lz4.js")).lz4Blocks;
  return { compress: (await loadCompressor(name)).compress, decompress: (await loadCodec(name)).decompress };
}
