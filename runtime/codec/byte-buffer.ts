/** Spare bytes kept past every reservation, so that copies and loads may run over the end in whole words. */
export const SLACK = 32;

/** Above this many bytes, a native copy beats a loop. */
const NATIVE_COPY_BYTES = 256;

export function viewOf(bytes: Uint8Array): DataView {
  return new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);
}

/** A growing run of bytes. Hot loops call `reserve`, write into `bytes` or `view`, and move `length` themselves. */
export class ByteBuffer {
  bytes: Buffer;
  view: DataView;
  length = 0;

  constructor(private capacity = 256) {
    this.bytes = Buffer.allocUnsafeSlow(capacity + SLACK);
    this.view = viewOf(this.bytes);
  }

  /** Makes room for `count` more bytes. It may replace `bytes` and `view`. */
  reserve(count: number): void {
    if (this.length + count > this.capacity) this.grow(count);
  }

  byte(value: number): void {
    this.reserve(1);
    this.bytes[this.length++] = value;
  }

  append(bytes: Uint8Array): void {
    this.reserve(bytes.length);
    this.bytes.set(bytes, this.length);
    this.length += bytes.length;
  }

  /** Appends a range of `source`, which must have 16 readable bytes past `end`. */
  appendRange(source: DataView, start: number, end: number): void {
    this.reserve(end - start);
    copyRange(source, start, end, this.view, this.length);
    this.length += end - start;
  }

  /** The bytes so far, not copied. */
  contents(): Buffer {
    return this.bytes.subarray(0, this.length);
  }

  /** Empties the buffer and gives back its memory. */
  release(): void {
    this.length = 0;
    this.resize(0);
  }

  private grow(count: number): void {
    this.resize(Math.max(this.length + count, 2 * this.capacity));
  }

  private resize(capacity: number): void {
    const bytes = Buffer.allocUnsafeSlow(capacity + SLACK);
    this.bytes.copy(bytes, 0, 0, this.length);
    this.capacity = capacity;
    this.bytes = bytes;
    this.view = viewOf(bytes);
  }
}

/** Copies in steps of 16 bytes, so it may read and overwrite up to 15 bytes past the range. */
export function copyRange(source: DataView, start: number, end: number, target: DataView, at: number): void {
  if (end - start > NATIVE_COPY_BYTES) {
    copyNatively(source, start, end, target, at);
    return;
  }
  for (let from = start, to = at; from < end; from = (from + 16) | 0, to = (to + 16) | 0) {
    const first = source.getFloat64(from, true);
    const second = source.getFloat64((from + 8) | 0, true);
    // A double is the widest load and store available, and keeps its bits unless it is a NaN.
    if (Number.isNaN(first) || Number.isNaN(second)) copyAsIntegers(source, from, target, to);
    else {
      target.setFloat64(to, first, true);
      target.setFloat64((to + 8) | 0, second, true);
    }
  }
}

function copyAsIntegers(source: DataView, from: number, target: DataView, to: number): void {
  for (let done = 0; done < 16; done += 4) target.setInt32(to + done, source.getInt32(from + done, true), true);
}

function copyNatively(source: DataView, start: number, end: number, target: DataView, at: number): void {
  const range = new Uint8Array(source.buffer, source.byteOffset + start, end - start);
  new Uint8Array(target.buffer, target.byteOffset + at, end - start).set(range);
}
