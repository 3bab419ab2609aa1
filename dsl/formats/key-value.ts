import * as z from "zod";
import { declareInput, type Input, type Schemas, type TextFileInputOptions } from "../ports.js";

export type KeyValueInputOptions = TextFileInputOptions;

export function fromKeyValue<Key extends z.ZodType = z.ZodString, Value extends z.ZodType = z.ZodString>(
  declared: Schemas<Key, Value> & KeyValueInputOptions = {},
): Input<NoInfer<Key>, NoInfer<Value>, KeyValueInputOptions> {
  return declareInput<Key, Value, KeyValueInputOptions>("key-value", declared, { key: z.string(), value: z.string() });
}
