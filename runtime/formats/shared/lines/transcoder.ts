import type { DecoderStream } from "iconv-lite";
import { orUndefined } from "../../../base/index.js";
import { ByteBuffer } from "../../../codec/index.js";
import type { StoredBytes } from "../compression/codec.js";
import type { Encoding } from "./encoding.js";

/** A multiple of every encoding's code unit. */
const CHUNK_BYTES = 32 * 1024;
const NEVER_IN_UTF8 = 0xff;

/**
 * Gives a file's text as UTF-8, and knows where in the file each record starts.
 * Invalid bytes stay invalid, so the check on UTF-8 finds their record.
 */
export class Transcoder implements StoredBytes {
  private readonly decoder: DecoderStream;
  /** By byte value: for a byte that may be part of a record's last character, the distance to that character's end. */
  private readonly distanceToEnd = new Uint8Array(256);
  private readonly chunk = Buffer.allocUnsafe(CHUNK_BYTES);
  private readonly pending = new ByteBuffer();
  private delivered = 0;
  private ended = false;
  /** Offsets in the UTF-8 and in the file, pair by pair, of every place where a record may start. */
  private textMarks: number[] = [0];
  private fileMarks: number[];
  private textOffset = 0;
  private fileOffset: number;

  /** `source` starts at `from` in the file. A record starts only after one of the characters of `terminators`. */
  constructor(
    private readonly source: StoredBytes,
    from: number,
    private readonly encoding: Encoding,
    terminators: string,
  ) {
    this.decoder = encoding.iconv.getDecoder(encoding.label, { stripBOM: false });
    this.fileMarks = [from];
    this.fileOffset = from;
    for (const character of terminators) {
      const bytes = encoding.iconv.encode(character, encoding.label, { addBOM: false });
      const last = bytes.findLastIndex((byte) => byte !== 0);
      this.distanceToEnd[bytes[last] ?? 0] = last < 0 ? 1 : bytes.length - last;
    }
  }

  async read(into: Uint8Array): Promise<number> {
    const { pending } = this;
    let filled = 0;
    while (filled < into.length) {
      if (this.delivered === pending.length) {
        if (this.ended) break;
        pending.length = 0;
        this.delivered = 0;
        this.transcode(await this.source.read(this.chunk));
      }
      const count = pending.bytes.copy(into, filled, this.delivered, pending.length);
      this.delivered += count;
      filled += count;
    }
    return filled;
  }

  /** Where in the file a record starts, given where it starts in the text. */
  toFile(textOffset: number): number {
    return this.fileMarks[firstAtLeast(this.textMarks, textOffset)] ?? this.fileOffset;
  }

  /** Where in the text the first record past `fileOffset` may start, or Infinity if that is yet to come. */
  firstAfter(fileOffset: number): number {
    return this.textMarks[firstAtLeast(this.fileMarks, fileOffset + 1)] ?? Number.POSITIVE_INFINITY;
  }

  forgetBefore(textOffset: number): void {
    const first = firstAtLeast(this.textMarks, textOffset);
    this.textMarks = this.textMarks.slice(first);
    this.fileMarks = this.fileMarks.slice(first);
  }

  private transcode(count: number): void {
    const { chunk, distanceToEnd } = this;
    let start = 0;
    for (let at = 0; at < count; at++) {
      if (distanceToEnd[chunk[at]] === 0) continue;
      const end = Math.min(at + distanceToEnd[chunk[at]], count);
      this.append(chunk.subarray(start, end));
      this.textMarks.push(this.textOffset);
      this.fileMarks.push(this.fileOffset);
      start = end;
    }
    this.ended = count < chunk.length;
    this.append(chunk.subarray(start, count), this.ended);
  }

  private append(piece: Buffer, last = false): void {
    const { pending } = this;
    const text = this.decoder.write(piece) + ((last && this.decoder.end()) || "");
    const before = pending.length;
    pending.reserve(3 * text.length);
    pending.length += pending.bytes.write(text, before);
    if (text.includes("\ufffd") && !this.isValid(piece)) {
      const replacement = pending.bytes.indexOf("\ufffd", before);
      pending.bytes.fill(NEVER_IN_UTF8, replacement, replacement + 3);
    }
    this.textOffset += pending.length - before;
    this.fileOffset += piece.length;
  }

  /** Tells a replacement character that the file holds from one that the decoder put in. */
  private isValid(piece: Buffer): boolean {
    const { iconv, label } = this.encoding;
    if (!piece.includes(Buffer.from(iconv.encode("\ufffd", label, { addBOM: false })))) return false;
    return orUndefined(() => iconv.decode(piece, label, { fatal: true }))?.includes("\ufffd") ?? false;
  }
}

function firstAtLeast(sorted: readonly number[], value: number): number {
  let low = 0;
  for (let high = sorted.length; low < high; ) {
    const middle = (low + high) >> 1;
    if (sorted[middle] < value) low = middle + 1;
    else high = middle;
  }
  return low;
}
