import type * as z from "zod";
import {
  declareInput,
  declareOutput,
  type FileInputOptions,
  type FileOutputOptions,
  type Input,
  type Output,
  type Schemas,
} from "../ports.js";

export type SequenceFileInputOptions = FileInputOptions;

export function fromSequenceFile<Key extends z.ZodType, Value extends z.ZodType>(
  declared: Schemas<Key, Value> & SequenceFileInputOptions & { readonly key: Key } & { readonly value: Value },
): Input<NoInfer<Key>, NoInfer<Value>, SequenceFileInputOptions> {
  return declareInput<Key, Value, SequenceFileInputOptions>("sequence-file", declared, {});
}

export type SequenceFileOutputOptions = FileOutputOptions;

export function toSequenceFile<Key extends z.ZodType, Value extends z.ZodType>(
  declared: Schemas<Key, Value> & SequenceFileOutputOptions & { readonly key: Key } & { readonly value: Value },
): Output<NoInfer<Key>, NoInfer<Value>, SequenceFileOutputOptions> {
  return declareOutput<Key, Value, SequenceFileOutputOptions>("sequence-file", declared, {});
}
