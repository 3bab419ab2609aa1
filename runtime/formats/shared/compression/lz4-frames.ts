/** The frames of the `lz4` command, and those of its `-l` option. */

import xxhash from "xxhash-wasm";
import { DamagedDataError, UnreadableDataError } from "./codec.js";
import { type FrameParser, isSkippableFrame, NEXT_MAGIC, skipFrame } from "./frames.js";

export type DecodeBlock = (block: Uint8Array, size: number, dictionary?: Uint8Array) => Uint8Array;

const MAGIC = 0x184d2204;
const LEGACY_MAGIC = 0x184c2102;
const FLAG = { dictionary: 1, contentChecksum: 4, contentSize: 8, blockChecksums: 16, independentBlocks: 32 };
const UNCOMPRESSED_BIT = 0x80000000;
const LEGACY_BLOCK_BYTES = 8 << 20;
/** How far back a linked block may refer. */
const WINDOW_BYTES = 64 * 1024;

const hashes = await xxhash();

export function startsFrame(head: Buffer): boolean {
  const magic = head.length < 4 ? 0 : head.readUInt32LE(0);
  return magic === MAGIC || magic === LEGACY_MAGIC || isSkippableFrame(magic);
}

export function* frames(decodeBlock: DecodeBlock): FrameParser {
  // A legacy frame has no end mark: its blocks go on until another frame starts.
  for (let legacy = false; ; ) {
    const word = (yield NEXT_MAGIC).readUInt32LE(0);
    if (word === MAGIC) yield* frame(decodeBlock);
    else if (isSkippableFrame(word)) yield* skipFrame();
    else if (word === LEGACY_MAGIC) legacy = true;
    else if (legacy && word <= 2 * LEGACY_BLOCK_BYTES) yield decodeBlock(yield word, LEGACY_BLOCK_BYTES);
    else throw new DamagedDataError("other bytes follow the end of a frame");
  }
}

function* frame(decodeBlock: DecodeBlock): FrameParser {
  const start = yield 2;
  const [flags, sizes] = start;
  if (flags & FLAG.dictionary) throw new UnreadableDataError("needs an lz4 dictionary. Recompress it without one");
  const contentSize = yield flags & FLAG.contentSize ? 8 : 0;
  const [check] = yield 1;
  if (flags >>> 6 !== 1 || check !== ((hashes.h32Raw(Buffer.concat([start, contentSize])) >>> 8) & 0xff)) {
    throw new DamagedDataError("incorrect header");
  }
  const blockBytes = 1 << (8 + 2 * ((sizes >>> 4) & 7));
  const hash = flags & FLAG.contentChecksum ? hashes.create32() : undefined;
  let window: Buffer | undefined = flags & FLAG.independentBlocks ? undefined : Buffer.alloc(0);
  let size = 0;
  for (let word = (yield 4).readUInt32LE(0); word !== 0; word = (yield 4).readUInt32LE(0)) {
    const length = word & ~UNCOMPRESSED_BIT;
    if (length > blockBytes) throw new DamagedDataError(`a block claims to be ${length} bytes long`);
    const stored = yield length;
    if (flags & FLAG.blockChecksums) checkHash(yield 4, hashes.h32Raw(stored));
    const block = word & UNCOMPRESSED_BIT ? Buffer.from(stored) : decodeBlock(stored, blockBytes, window);
    window &&= Buffer.concat([window, block.subarray(-WINDOW_BYTES)]).subarray(-WINDOW_BYTES);
    hash?.update(block);
    size += block.length;
    yield block;
  }
  if (hash) checkHash(yield 4, hash.digest());
  if (contentSize.length > 0 && contentSize.readBigUInt64LE(0) !== BigInt(size)) {
    throw new DamagedDataError("incorrect length check");
  }
}

function checkHash(recorded: Buffer, hash: number): void {
  if (recorded.readUInt32LE(0) !== hash >>> 0) throw new DamagedDataError("incorrect data check");
}
