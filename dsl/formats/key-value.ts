import * as z from "zod";
import { declareInput, type Input, type Schemas } from "../ports.js";
import type { TextInputOptions } from "./text.js";

export interface KeyValueInputOptions extends TextInputOptions {
  /** What is between fields. A tab by default. */
  readonly separator?: string;
}

/** Lines as `to.text` writes them: the key's fields and then the value's. The last field takes the rest of the line. */
export function fromKeyValue<Key extends z.ZodType = z.ZodString, Value extends z.ZodType = z.ZodString>(
  declared: Schemas<Key, Value> & KeyValueInputOptions = {},
): Input<NoInfer<Key>, NoInfer<Value>, KeyValueInputOptions> {
  return declareInput<Key, Value, KeyValueInputOptions>("key-value", declared, { key: z.string(), value: z.string() });
}
