import * as z from "zod";
import { declareInput, type Input, type Schemas, type TextFileInputOptions } from "../ports.js";

export interface WholeFileInputOptions extends Omit<TextFileInputOptions, "splittable"> {
  /** A file that is longer, once decompressed, is a bad record. 256 MB by default. */
  readonly maxFileBytes?: number;
}

/** One record a file. The key is its path, and the value its text or, with `z.instanceof(Uint8Array)`, its bytes. */
export function fromWholeFile<Key extends z.ZodType = z.ZodString, Value extends z.ZodType = z.ZodString>(
  declared: Schemas<Key, Value> & WholeFileInputOptions = {},
): Input<NoInfer<Key>, NoInfer<Value>, WholeFileInputOptions> {
  return declareInput<Key, Value, WholeFileInputOptions>("whole-file", declared, {
    key: z.string(),
    value: z.string(),
  });
}
