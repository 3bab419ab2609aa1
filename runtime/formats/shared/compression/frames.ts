/** What zstd and lz4 share: a file is one frame or more, each after four bytes of magic. */
import { bufferOf, cutShort, type PushDecoder } from "./codec.js";

const SKIPPED_BYTES = 64 * 1024;

/** Asks for the four bytes that start a frame. The file may end there instead, unless it is empty. */
export const NEXT_MAGIC = -4;

/** Yields the number of bytes that it wants next, to be resumed with them, or else decoded bytes of its own. */
export type FrameParser<Result = void> = Generator<number | Uint8Array, Result, Buffer>;

export class FrameDecoder implements PushDecoder {
  private held: Buffer | undefined;
  private wanted: number;

  constructor(private readonly parser: FrameParser) {
    this.wanted = Math.abs(parser.next().value as number);
  }

  *push(input: Uint8Array, last: boolean): Iterable<Uint8Array> {
    const bytes = this.held?.length ? Buffer.concat([this.held, input]) : bufferOf(input);
    let at = 0;
    while (bytes.length - at >= Math.abs(this.wanted)) {
      const piece = bytes.subarray(at, at + Math.abs(this.wanted));
      at += piece.length;
      let step = this.parser.next(piece).value;
      for (; typeof step !== "number"; step = this.parser.next(piece).value) yield step as Uint8Array;
      this.wanted = step;
    }
    if (!last) this.held = bytes.subarray(at);
    else if (at < bytes.length || this.wanted !== NEXT_MAGIC) throw cutShort();
  }
}

/** Such a frame holds no data. */
export function isSkippableFrame(magic: number): boolean {
  return magic >>> 4 === 0x184d2a5;
}

export function* skipFrame(): FrameParser {
  for (let left = (yield 4).readUInt32LE(0); left > 0; left -= SKIPPED_BYTES) yield Math.min(left, SKIPPED_BYTES);
}
