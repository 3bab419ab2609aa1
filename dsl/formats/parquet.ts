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

export type ParquetInputOptions = FileInputOptions;

/** Reads the declared columns. The key is the row's number in its file, from 0, unless it is declared as columns. */
export function fromParquet<Key extends z.ZodType = z.ZodInt, Value extends z.ZodType = z.ZodType>(
  declared: Schemas<Key, Value> & ParquetInputOptions & { readonly value: Value },
): Input<NoInfer<Key>, NoInfer<Value>, ParquetInputOptions> {
  const options = declared.key === undefined ? declared : { ...declared, keyDeclared: true };
  return declareInput<Key, Value, ParquetInputOptions>("parquet", options, { key: z.int() });
}

export type ParquetCompression = "none" | "snappy" | "gzip" | "zstd" | "lz4";

export interface ParquetOutputOptions extends Omit<FileOutputOptions, "compression"> {
  /** Applied to each page inside the file. `snappy` by default. */
  readonly compression?: ParquetCompression;
}

/** Writes the key's and the value's fields as columns. */
export function toParquet<Key extends z.ZodType = z.ZodNull, Value extends z.ZodType = z.ZodType>(
  declared: Schemas<Key, Value> & ParquetOutputOptions & { readonly value: Value },
): Output<NoInfer<Key>, NoInfer<Value>, ParquetOutputOptions> {
  return declareOutput<Key, Value, ParquetOutputOptions>("parquet", declared, { key: z.null() });
}
