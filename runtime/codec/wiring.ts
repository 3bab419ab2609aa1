/** The shape of a job's `generated/index.ts`: everything that a task needs, with the job's own types erased. */
import type { JobDeclaration } from "../../dsl/job.js";
import type { InputFormat, OutputFormat } from "../formats/format.js";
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

/** The exports of a mapper's or reducer's file, with `run` for `map` or `reduce`. */
export interface WiredStage {
  setup?(ctx: unknown): unknown;
  run(key: unknown, value: unknown, ctx: unknown): unknown;
  cleanup?(ctx: unknown): unknown;
}

export interface WiredInput {
  readonly format: InputFormat;
  readonly key: RowDecoder<unknown>;
  readonly value: RowDecoder<unknown>;
}

export interface WiredOutput {
  readonly format: OutputFormat;
  readonly key: RowEncoder<unknown>;
  readonly value: RowEncoder<unknown>;
}

export interface WiredShuffle {
  readonly key: KeyCodec<unknown, unknown>;
  readonly value: ValueCodec<unknown>;
  readonly numbers?: NumberCodec<unknown>;
  /** `values` is a fresh array of two or more. */
  combine?(key: unknown, values: unknown[]): unknown;
  /** Gets the grouped fields, and returns a whole number below `reducers`. */
  partition?(key: unknown, reducers: number, ctx: { readonly params: unknown }): number;
}

export interface WiredJob {
  readonly declaration: JobDeclaration;
  /** Keyed as `inputsOf(declaration)`. An identity stage has no `mapper`. */
  readonly inputs: Readonly<Record<string, WiredInput & { readonly mapper?: WiredStage }>>;
  readonly side?: Readonly<Record<string, WiredInput>>;
  readonly shuffle?: WiredShuffle;
  /** Absent for an identity stage or a map-only job. */
  readonly reducer?: WiredStage;
  /** Keyed as `outputsOf(declaration)`. */
  readonly outputs: Readonly<Record<string, WiredOutput>>;
  readonly params?: RowDecoder<unknown>;
  readonly env?: RowDecoder<unknown>;
}
