import * as z from "zod";
import { declareInput, type Input, type Schemas, type TextFileInputOptions } from "../ports.js";

export type WholeFileInputOptions = TextFileInputOptions;

export function fromWholeFile<Key extends z.ZodType = z.ZodString, Value extends z.ZodType = z.ZodString>(
  declared: Schemas<Key, Value> & WholeFileInputOptions = {},
): Input<NoInfer<Key>, NoInfer<Value>, WholeFileInputOptions> {
  return declareInput<Key, Value, WholeFileInputOptions>("whole-file", declared, {
    key: z.string(),
    value: z.string(),
  });
}
