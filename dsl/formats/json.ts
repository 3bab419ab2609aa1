import * as z from "zod";
import { declareInput, type Input, type Schemas, type TextFileInputOptions } from "../ports.js";

export interface JsonInputOptions extends Omit<TextFileInputOptions, "splittable"> {
  /** A longer record fails the run. 64 MiB by default. */
  readonly maxRecordBytes?: number;
  /** Settles a date such as `03/04/2026`. */
  readonly dateOrder?: "dmy" | "mdy";
}

/** Reads the items of a JSON array, or values one after another. The key is a record's byte offset, unless declared. */
export function fromJson<Key extends z.ZodType = z.ZodInt, Value extends z.ZodType = z.ZodType>(
  declared: Schemas<Key, Value> & JsonInputOptions & { readonly value: Value },
): Input<NoInfer<Key>, NoInfer<Value>, JsonInputOptions> {
  const options = declared.key === undefined ? declared : { ...declared, keyDeclared: true };
  return declareInput<Key, Value, JsonInputOptions>("json", options, { key: z.int() });
}
