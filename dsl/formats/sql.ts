import * as z from "zod";
import { declareInput, declareOutput, type Input, type Output, type Schemas } from "../ports.js";

export type SqlInputOptions = object;

export function fromSql<Key extends z.ZodType = z.ZodNull, Value extends z.ZodType = z.ZodType>(
  declared: Schemas<Key, Value> & SqlInputOptions & { readonly value: Value },
): Input<NoInfer<Key>, NoInfer<Value>, SqlInputOptions> {
  return declareInput<Key, Value, SqlInputOptions>("sql", declared, { key: z.null() });
}

export type SqlOutputOptions = object;

export function toSql<Key extends z.ZodType = z.ZodNull, Value extends z.ZodType = z.ZodType>(
  declared: Schemas<Key, Value> & SqlOutputOptions & { readonly value: Value },
): Output<NoInfer<Key>, NoInfer<Value>, SqlOutputOptions> {
  return declareOutput<Key, Value, SqlOutputOptions>("sql", declared, { key: z.null() });
}
