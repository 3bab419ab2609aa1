/** The interfaces that generated codecs implement. */
import type { BinaryReader } from "./binary-reader.js";
import type { BinaryWriter } from "./binary-writer.js";
import type { CellReader, CellWriter } from "./cells.js";

/** Reads a value from its cells, and runs the schema's checks, defaults and transforms. Throws `BadRecordError`. */
export interface RowDecoder<Value> {
  read(reader: CellReader): Value;
}

/** Checks a value against its schema, and writes its cells. Throws `BadRecordError`. */
export interface RowEncoder<Value> {
  write(writer: CellWriter, value: Value): void;
}

/** An output's codec. `read` gives back what was written to the intermediate format, and runs none of zod's checks. */
export interface RowCodec<Value> extends RowEncoder<Value>, RowDecoder<Value> {}

/** `write` checks the value against its schema. */
export interface ValueCodec<Value> {
  write(writer: BinaryWriter, value: Value): void;
  read(reader: BinaryReader): Value;
}

/** Byte order is key order, equal keys give equal bytes, and no key's bytes are a prefix of another's. */
export interface KeyCodec<Key, Group = Key> {
  /** Writes the grouped fields first, and returns `writer.length` as it was after them. */
  write(writer: BinaryWriter, key: Key): number;
  read(reader: BinaryReader): Key;
  /** Reads the grouped fields and stops there. */
  readGroup(reader: BinaryReader): Group;
}

/** For a value that is a number, or an object or tuple of numbers: the combiner keeps it in `width` slots. */
export interface NumberCodec<Value> {
  readonly width: number;
  /** Checks the value as `ValueCodec.write` does. */
  store(slots: Float64Array, at: number, value: Value): void;
  load(slots: Float64Array, at: number): Value;
}
