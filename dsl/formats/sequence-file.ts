import * as z from "zod";
import {
  declareInput,
  declareOutput,
  type FileInputOptions,
  type FileOutputOptions,
  type Input,
  type Output,
  type Schemas,
} from "../ports.js";

export interface SequenceFileInputOptions extends FileInputOptions {
  /** `"text"` gives each side as Java's `toString` does, and `"bytes"` as it is serialized. */
  readonly as?: "text" | "bytes";
}

export interface SequenceFileOutputOptions extends FileOutputOptions {
  /** What `compression` applies to: about a megabyte of records at a time (the default), or each value. */
  readonly compressionType?: "block" | "record";
  /** Stored in each file's header. */
  readonly metadata?: Readonly<Record<string, string>>;
  /** `"bytes"` writes keys and values that are serialized already, as instances of `keyClass` and `valueClass`. */
  readonly as?: "bytes";
  readonly keyClass?: string;
  readonly valueClass?: string;
}

type Bytes = z.ZodType<Uint8Array, Uint8Array>;
type Typed<Key, Value> = { readonly key: Key; readonly value: Value; readonly as?: undefined };
type Serialized = { readonly as: "bytes"; readonly keyClass: string; readonly valueClass: string };

function defaultsFor(as: "text" | "bytes" | undefined): Schemas<z.ZodType, z.ZodType> {
  const schema = as && (as === "text" ? z.string() : z.instanceof(Uint8Array));
  return { key: schema, value: schema };
}

/** Reads Hadoop's SequenceFiles, compressed or not. */
export function fromSequenceFile<Key extends z.ZodType = z.ZodString, Value extends z.ZodType = z.ZodString>(
  declared: Schemas<Key, Value> & FileInputOptions & { readonly as: "text" },
): Input<NoInfer<Key>, NoInfer<Value>, SequenceFileInputOptions>;
export function fromSequenceFile<Key extends z.ZodType = Bytes, Value extends z.ZodType = Bytes>(
  declared: Schemas<Key, Value> & FileInputOptions & { readonly as: "bytes" },
): Input<NoInfer<Key>, NoInfer<Value>, SequenceFileInputOptions>;
export function fromSequenceFile<Key extends z.ZodType, Value extends z.ZodType>(
  declared: Typed<Key, Value> & FileInputOptions,
): Input<NoInfer<Key>, NoInfer<Value>, SequenceFileInputOptions>;
export function fromSequenceFile(declared: Schemas<z.ZodType, z.ZodType> & SequenceFileInputOptions): Input {
  return declareInput("sequence-file", declared, defaultsFor(declared.as));
}

/** Writes SequenceFiles that Hadoop can read and split. */
export function toSequenceFile<Key extends z.ZodType = Bytes, Value extends z.ZodType = Bytes>(
  declared: Schemas<Key, Value> & SequenceFileOutputOptions & Serialized,
): Output<NoInfer<Key>, NoInfer<Value>, SequenceFileOutputOptions>;
export function toSequenceFile<Key extends z.ZodType, Value extends z.ZodType>(
  declared: Typed<Key, Value> & Omit<SequenceFileOutputOptions, keyof Serialized>,
): Output<NoInfer<Key>, NoInfer<Value>, SequenceFileOutputOptions>;
export function toSequenceFile(declared: Schemas<z.ZodType, z.ZodType> & SequenceFileOutputOptions): Output {
  return declareOutput("sequence-file", declared, defaultsFor(declared.as));
}
