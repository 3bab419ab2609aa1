/**
 * One zstd frame of any length, through the reference library's streaming decoder.
 * The package's own wrapper takes no asynchronous input and does not notice errors.
 */
import { getHeapStatistics } from "node:v8";
import { DamagedDataError, UnreadableDataError } from "./codec.js";
import { compileEmbeddedWasm } from "./embedded-wasm.js";

interface Library {
  readonly memory: { readonly buffer: ArrayBuffer };
  malloc(size: number): number;
  ZSTD_createDCtx(): number;
  /** Negative for an error. */
  ZSTD_decompressStream(context: number, output: number, input: number): number;
}

export interface FrameHeader {
  readonly bytes: Buffer;
  readonly contentSize?: number;
  /** How far back the frame may refer, and so how much of it a decoder keeps. */
  readonly window: number;
  /** True if the window is the whole content, and the header has no byte for it. */
  readonly singleSegment: boolean;
  readonly checksumBytes: number;
}

const MB = 2 ** 20;
export const WINDOW_AT = 5;
export const MIN_WINDOW_LOG = 10;
/** What the `zstd` command accepts by default. */
const USUAL_WINDOW_BYTES = 128 * MB;
/** The most that a 32-bit build can address. */
const MAX_WINDOW_BYTES = 1024 * MB;
/** A block is at most 128 KB, stored or decoded. The rest is for its header and the checksum. */
const BUFFER_BYTES = 129 * 1024;
/** An instance whose memory has grown past this is not kept, since that memory never shrinks. */
const MAX_SPARE_BYTES = 32 * MB;
const CHECKSUM_WRONG = -22;

const instantiate = compileEmbeddedWasm("zstddec/stream");
let spare: Decoder | undefined;

/** The result decodes each block in turn. The content of the last has the checksum after it. */
export function streamedFrame({ bytes, window, contentSize, singleSegment }: FrameHeader) {
  const allowed = window <= USUAL_WINDOW_BYTES ? window : allowedWindow();
  // A frame from a pipe asks for the whole of `--long`, however short it is. It needs no more than its own length.
  const longest = window > allowed ? allowed : Number.POSITIVE_INFINITY;
  if ((contentSize ?? 0) > longest) throw windowError(Math.min(window, Number(contentSize)));
  const decoder = spare ?? new Decoder();
  spare = undefined;
  const narrows = !singleSegment && window > allowed;
  decoder.decode(narrows ? bytes.with(WINDOW_AT, (Math.log2(allowed) - MIN_WINDOW_LOG) << 3) : bytes);
  let size = 0;
  return (blockHeader: Buffer, content: Buffer, last: boolean): Uint8Array => {
    const output = decoder.decode(blockHeader, content);
    size += output.length;
    if (size > longest) throw windowError(window);
    if (last && size !== (contentSize ?? size)) throw new DamagedDataError("incorrect length check");
    if (last && decoder.memoryBytes <= MAX_SPARE_BYTES) spare = decoder;
    return output;
  };
}

/** A task's heap limit is its `--task-memory`, and its process may take as much again outside the heap. */
function allowedWindow(): number {
  const memory = 2 ** Math.floor(Math.log2(getHeapStatistics().heap_size_limit));
  return Math.max(USUAL_WINDOW_BYTES, Math.min(memory, MAX_WINDOW_BYTES));
}

function windowError(window: number): UnreadableDataError {
  const needed = 2 ** Math.ceil(Math.log2(window)) / MB;
  const recompress = "zstd -dc --long=31 FILE | zstd -o NEW";
  const remedy =
    window > MAX_WINDOW_BYTES
      ? `the most is ${MAX_WINDOW_BYTES / MB} MB, whatever --task-memory says. Recompress it`
      : `a task has too little memory for that. Give --task-memory ${needed}m, or recompress it`;
  return new UnreadableDataError(`needs a zstd window of ${needed} MB, and ${remedy}: ${recompress}`);
}

class Decoder {
  private readonly library = instantiate<Library>({ env: { emscripten_notify_memory_growth() {} } });
  private readonly context = this.library.ZSTD_createDCtx();
  private readonly input = this.library.malloc(BUFFER_BYTES);
  private readonly output = this.library.malloc(BUFFER_BYTES);
  /** A `ZSTD_inBuffer` and a `ZSTD_outBuffer`: each an address, a size and a position. */
  private readonly buffers = this.library.malloc(24);

  /** This build has no call that sets `maxWindowSize`, so that field of the context is found by its default value. */
  constructor() {
    const words = new Uint32Array(this.library.memory.buffer, this.context);
    words[words.indexOf(USUAL_WINDOW_BYTES + 1)] = MAX_WINDOW_BYTES;
  }

  get memoryBytes(): number {
    return this.library.memory.buffer.byteLength;
  }

  /** Takes the frame's header, or a block's header and content. */
  decode(header: Uint8Array, content: Uint8Array = new Uint8Array(0)): Uint8Array {
    const { library, input, output, buffers } = this;
    const stored = header.length + content.length;
    if (stored > BUFFER_BYTES) throw new DamagedDataError("a block is too long");
    new Uint8Array(library.memory.buffer).set(header, input);
    new Uint8Array(library.memory.buffer).set(content, input + header.length);
    new Uint32Array(library.memory.buffer, buffers).set([input, stored, 0, output, BUFFER_BYTES, 0]);
    const status = library.ZSTD_decompressStream(this.context, buffers + 12, buffers);
    if (status === CHECKSUM_WRONG) throw new DamagedDataError("incorrect data check");
    if (status < 0) throw new DamagedDataError("a block does not decode");
    const length = new Uint32Array(library.memory.buffer, buffers)[5];
    return new Uint8Array(library.memory.buffer, output, length).slice();
  }
}
