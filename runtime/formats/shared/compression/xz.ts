/** xz through XZ Embedded. Its package's own stream holds a lock that would let a process read only one file at once. */
import { type Codec, cutShort, DamagedDataError, decodersOf, type PushDecoder, UnreadableDataError } from "./codec.js";
import { compileEmbeddedWasm } from "./embedded-wasm.js";

interface Library {
  readonly memory: { readonly buffer: ArrayBuffer };
  create_context(): number;
  /** No bytes mean the end of the file. */
  supply_input(context: number, length: number): void;
  get_next_output(context: number): number;
}

/** The 32-bit fields with which a context starts. */
const FIELD = { capacity: 0, input: 1, inputRead: 2, inputLength: 3, output: 4, outputLength: 5 };
/** `enum xz_ret`. */
const STATUS = { ok: 0, end: 1, memoryLimit: 4, format: 5, options: 6, noProgress: 8 };
const RECOMPRESS = "Recompress it with the xz command's own settings";

const instantiate = compileEmbeddedWasm("xz-decompress");

export const xz: Codec = decodersOf(() => new StreamDecoder());

/** Each has an instance of its own, whose memory goes with it. */
class StreamDecoder implements PushDecoder {
  private readonly library = instantiate<Library>();
  private readonly context = this.library.create_context();

  *push(input: Uint8Array, last: boolean): Iterable<Uint8Array> {
    const capacity = this.fields()[FIELD.capacity];
    for (let at = 0; at < input.length; at += capacity) yield* this.decode(input.subarray(at, at + capacity));
    if (last) yield* this.decode(input.subarray(0, 0));
  }

  private *decode(piece: Uint8Array): Iterable<Uint8Array> {
    const { library, context } = this;
    new Uint8Array(library.memory.buffer).set(piece, this.fields()[FIELD.input]);
    library.supply_input(context, piece.length);
    for (;;) {
      const status = library.get_next_output(context);
      if (status !== STATUS.ok && status !== STATUS.end) throw errorFor(status);
      const fields = this.fields();
      const output = new Uint8Array(library.memory.buffer, fields[FIELD.output], fields[FIELD.outputLength]).slice();
      fields[FIELD.outputLength] = 0;
      yield output;
      if (status === STATUS.end || (piece.length > 0 && fields[FIELD.inputRead] === piece.length)) return;
    }
  }

  /** A view lasts only until the memory grows. */
  private fields(): Uint32Array {
    return new Uint32Array(this.library.memory.buffer, this.context, Object.keys(FIELD).length);
  }
}

function errorFor(status: number): DamagedDataError {
  if (status === STATUS.noProgress) return cutShort();
  if (status === STATUS.memoryLimit) {
    return new UnreadableDataError(`has an xz dictionary of more than 64 MB. ${RECOMPRESS}`);
  }
  if (status === STATUS.options) {
    return new UnreadableDataError(`has an xz filter other than LZMA2, or a SHA-256 check. ${RECOMPRESS}`);
  }
  return new DamagedDataError(status === STATUS.format ? "incorrect header" : "it does not decode, or fails its check");
}
