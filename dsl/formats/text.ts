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

export type TextInputOptions = TextFileInputOptions;

export function fromText<Key extends z.ZodType = z.ZodInt, Value extends z.ZodType = z.ZodString>(
  declared: Schemas<Key, Value> & TextInputOptions = {},
): Input<NoInfer<Key>, NoInfer<Value>, TextInputOptions> {
  return declareInput<Key, Value, TextInputOptions>("text", declared, { key: z.int(), value: z.string() });
}

export type TextOutputOptions = FileOutputOptions;

export function toText<Key extends z.ZodType = z.ZodNull, Value extends z.ZodType = z.ZodString>(
  declared: Schemas<Key, Value> & TextOutputOptions = {},
): Output<NoInfer<Key>, NoInfer<Value>, TextOutputOptions> {
  return declareOutput<Key, Value, TextOutputOptions>("text", declared, { key: z.null(), value: z.string() });
}
