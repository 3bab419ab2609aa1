/**
 * Writes LZ4's block format, with the greedy search of its fast mode. The native library frees what it has compressed
 * only when the event loop turns, which a reducer may never let it do.
 */
import { viewOf } from "../../../codec/index.js";
import { bufferOf } from "./codec.js";

const MIN_MATCH = 4;
const MAX_OFFSET = 65_535;
/** The format's rules for a block's end: the last match starts this far from it, and this many literals follow. */
const LAST_MATCH_START = 12;
const LAST_LITERALS = 5;
/** A length of this much fills its half of the token, and the rest follows in bytes. */
const LONG = 15;
const MAX_HASH_BITS = 12;

/** Where each hash of four bytes was last seen. */
const lastSeen = new Int32Array(1 << MAX_HASH_BITS);

export function compressBlock(bytes: Uint8Array): Buffer {
  const block = bufferOf(bytes);
  const { length } = block;
  const view = viewOf(block);
  const out = Buffer.allocUnsafe(length + Math.ceil(length / 255) + 16);
  const outView = viewOf(out);
  const shift = Math.max(32 - MAX_HASH_BITS, Math.clz32(length | 1));
  lastSeen.fill(0, 0, 1 << (32 - shift));
  let written = 0;
  let literal = 0;
  for (let at = 1, misses = 64; at <= length - LAST_MATCH_START; ) {
    const word = view.getInt32(at, true);
    const hash = Math.imul(word, 0x9e3779b1) >>> shift;
    const offset = at - lastSeen[hash];
    lastSeen[hash] = at;
    if (offset > MAX_OFFSET || view.getInt32(at - offset, true) !== word) {
      // Steps grow where nothing matches.
      at += misses++ >>> 6;
      continue;
    }
    let end = at + MIN_MATCH;
    for (; end + 4 <= length - LAST_LITERALS; end += 4) {
      const difference = view.getInt32(end, true) ^ view.getInt32(end - offset, true);
      if (difference === 0) continue;
      end += (31 - Math.clz32(difference & -difference)) >>> 3;
      break;
    }
    while (at > literal && at > offset && block[at - 1] === block[at - offset - 1]) at--;
    const extra = end - at - MIN_MATCH;
    written = putToken(out, written, at - literal, extra);
    // This may copy seven bytes too many, which are then written over.
    for (let from = literal, to = written; from < at; from += 8, to += 8) {
      outView.setInt32(to, view.getInt32(from, true), true);
      outView.setInt32(to + 4, view.getInt32(from + 4, true), true);
    }
    written += at - literal;
    outView.setUint16(written, offset, true);
    written = putLength(out, written + 2, extra);
    at = literal = end;
    misses = 64;
  }
  written = putToken(out, written, length - literal, 0);
  return out.subarray(0, written + block.copy(out, written, literal));
}

function putToken(out: Buffer, at: number, literals: number, extra: number): number {
  out[at] = (Math.min(literals, LONG) << 4) | Math.min(extra, LONG);
  return putLength(out, at + 1, literals);
}

function putLength(out: Buffer, from: number, length: number): number {
  let at = from;
  for (let rest = length - LONG; rest >= 0; rest -= 255) out[at++] = Math.min(rest, 255);
  return at;
}
