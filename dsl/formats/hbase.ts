import * as z from "zod";
import { declareInput, declareOutput, type Input, type Output, type Schemas } from "../ports.js";

export type HbaseInputOptions = object;

export function fromHbase<Key extends z.ZodType = z.ZodString, Value extends z.ZodType = z.ZodType>(
  declared: Schemas<Key, Value> & HbaseInputOptions & { readonly value: Value },
): Input<NoInfer<Key>, NoInfer<Value>, HbaseInputOptions> {
  return declareInput<Key, Value, HbaseInputOptions>("hbase", declared, { key: z.string() });
}

export type HbaseOutputOptions = object;

export function toHbase<Key extends z.ZodType = z.ZodString, Value extends z.ZodType = z.ZodType>(
  declared: Schemas<Key, Value> & HbaseOutputOptions & { readonly value: Value },
): Output<NoInfer<Key>, NoInfer<Value>, HbaseOutputOptions> {
  return declareOutput<Key, Value, HbaseOutputOptions>("hbase", declared, { key: z.string() });
}
