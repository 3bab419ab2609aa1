import * as z from "zod";
import {
  declareInput,
  declareOutput,
  type FileOutputOptions,
  type Input,
  type Output,
  type Schemas,
  type TextFileInputOptions,
} from "../ports.js";

export interface JsonlInputOptions extends TextFileInputOptions {
  /** A longer line is a bad record. 64 MiB by default. */
  readonly maxLineBytes?: number;
  /** Settles a date such as `03/04/2026`. */
  readonly dateOrder?: "dmy" | "mdy";
}

/** Reads one JSON value from each line. The key is the line's byte offset, unless it is declared as fields. */
export function fromJsonl<Key extends z.ZodType = z.ZodInt, Value extends z.ZodType = z.ZodType>(
  declared: Schemas<Key, Value> & JsonlInputOptions & { readonly value: Value },
): Input<NoInfer<Key>, NoInfer<Value>, JsonlInputOptions> {
  const options = declared.key === undefined ? declared : { ...declared, keyDeclared: true };
  return declareInput<Key, Value, JsonlInputOptions>("jsonl", options, { key: z.int() });
}

export type JsonlOutputOptions = FileOutputOptions;

/** Writes each value as a line of JSON. With a key, each line is one object of the key's and the value's fields. */
export function toJsonl<Key extends z.ZodType = z.ZodNull, Value extends z.ZodType = z.ZodType>(
  declared: Schemas<Key, Value> & JsonlOutputOptions & { readonly value: Value },
): Output<NoInfer<Key>, NoInfer<Value>, JsonlOutputOptions> {
  return declareOutput<Key, Value, JsonlOutputOptions>("jsonl", declared, { key: z.null() });
}
