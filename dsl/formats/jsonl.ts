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

export type JsonlInputOptions = TextFileInputOptions;

export function fromJsonl<Key extends z.ZodType = z.ZodInt, Value extends z.ZodType = z.ZodType>(
  declared: Schemas<Key, Value> & JsonlInputOptions & { readonly value: Value },
): Input<NoInfer<Key>, NoInfer<Value>, JsonlInputOptions> {
  return declareInput<Key, Value, JsonlInputOptions>("jsonl", declared, { key: z.int() });
}

export type JsonlOutputOptions = FileOutputOptions;

export function toJsonl<Key extends z.ZodType = z.ZodNull, Value extends z.ZodType = z.ZodType>(
  declared: Schemas<Key, Value> & JsonlOutputOptions & { readonly value: Value },
): Output<NoInfer<Key>, NoInfer<Value>, JsonlOutputOptions> {
  return declareOutput<Key, Value, JsonlOutputOptions>("jsonl", declared, { key: z.null() });
}
