/** Compression by name. Each library loads on first use. */
import type { Compression } from "../../../../dsl/options.js";
import { UsageError } from "../../../base/index.js";
import type { BlockCodec, Codec } from "./codec.js";

export { type BlockCodec, type Codec, DamagedDataError, UnreadableDataError } from "./codec.js";

/** bzip2, xz and brotli are read but not written. */
export type CompressionName = Compression | "bzip2" | "xz" | "brotli";

export interface Compressor {
  readonly extension: string;
  /** The results can be concatenated. For a file with no bytes, compress one empty block. */
  compress(block: Uint8Array): Uint8Array;
}

interface Format {
  readonly extensions: string[];
  /** How its files start, in hexadecimal. */
  readonly signature?: RegExp;
  load(): Promise<Codec>;
}

const CODECS: Record<CompressionName, Format> = {
  gzip: {
    extensions: [".gz", ".gzip", ".bgz", ".bgzf"],
    signature: /^1f8b08/,
    load: async () => (await import("./gzip.js")).gzip,
  },
  deflate: {
    extensions: [".deflate"],
    signature: /^78(01|5e|9c|da)/,
    load: async () => (await import("./zlib.js")).deflate,
  },
  bzip2: {
    extensions: [".bz2"],
    signature: /^425a683[1-9](314159265359|177245385090)/,
    load: async () => (await import("./bzip2.js")).bzip2,
  },
  // pzstd starts with a skippable frame.
  zstd: {
    extensions: [".zst", ".zstd"],
    signature: /^(28b52ffd|502a4d1804000000.{8}28b52ffd)/,
    load: async () => (await import("./zstd.js")).zstd,
  },
  xz: { extensions: [".xz"], signature: /^fd377a585a00/, load: async () => (await import("./xz.js")).xz },
  lz4: { extensions: [".lz4"], signature: /^(04224d18|02214c18)/, load: async () => (await import("./lz4.js")).lz4 },
  snappy: { extensions: [".snappy"], load: async () => (await import("./snappy.js")).snappy },
  brotli: { extensions: [".br"], load: async () => (await import("./zlib.js")).brotli },
};

/** How much of a file's start is looked at to tell what it is. */
export const SNIFFED_BYTES = 512;
const SIGNATURE_BYTES = 16;

const NAMES = Object.keys(CODECS) as CompressionName[];
const BY_EXTENSION = new Map(NAMES.flatMap((name) => CODECS[name].extensions.map((extension) => [extension, name])));
const loaded: Partial<Record<CompressionName, Promise<Codec>>> = {};

/** By the extension, in either letter case. */
export function compressionOf(path: string): CompressionName | undefined {
  return BY_EXTENSION.get(path.slice(path.lastIndexOf(".")).toLowerCase());
}

/** By the first `SNIFFED_BYTES` of a file, or all of a shorter one. */
export async function recogniseCompression(head: Buffer): Promise<CompressionName | undefined> {
  const start = head.toString("hex", 0, SIGNATURE_BYTES);
  const name = NAMES.find((candidate) => CODECS[candidate].signature?.test(start));
  if (name !== "deflate") return name;
  return (await import("./zlib.js")).inflates(head, head.length < SNIFFED_BYTES) ? name : undefined;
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

/** For a text format: its own extension, and then that of any compression. */
export async function loadEnding(extension: string, compression?: Compression): Promise<Partial<Compressor>> {
  const compressor = compression && (await loadCompressor(compression));
  return { ...compressor, extension: extension + (compressor?.extension ?? "") };
}

/** Blocks as Parquet holds them: `lz4` is its LZ4_RAW. */
export async function loadBlockCodec(name: Compression): Promise<BlockCodec> {
  if (name === "snappy") return (await import("./snappy.js")).snappyBlocks;
  if (name === "lz4") return (await import("./lz4.js")).lz4Blocks;
  return { compress: (await loadCompressor(name)).compress, decompress: (await loadCodec(name)).decompress };
}
