import { BinaryReader } from "../../runtime/codec/binary-reader.js";
import { BinaryWriter } from "../../runtime/codec/binary-writer.js";
import { ByteBuffer } from "../../runtime/codec/byte-buffer.js";

/** A value's encoding, with what a key codec returned as `groupEnd`. */
export function bytesOf(codec, value: unknown) {
  const writer = new BinaryWriter();
  const groupEnd = codec.write(writer, value);
  return Object.defineProperty(Buffer.from(writer.contents()), "groupEnd", { value: groupEnd });
}

export function readerOf(bytes: Uint8Array): BinaryReader {
  const buffer = new ByteBuffer();
  buffer.append(bytes);
  const reader = new BinaryReader();
  reader.open(buffer);
  return reader;
}
