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

export type CsvInputOptions = TextFileInputOptions;

export function fromCsv<Key extends z.ZodType = z.ZodInt, Value extends z.ZodType = z.ZodType>(
  declared: Schemas<Key, Value> & CsvInputOptions & { readonly value: Value },
): Input<NoInfer<Key>, NoInfer<Value>, CsvInputOptions> {
  return declareInput<Key, Value, CsvInputOptions>("csv", declared, { key: z.int() });
}

export type CsvOutputOptions = FileOutputOptions;

export function toCsv<Key extends z.ZodType = z.ZodNull, Value extends z.ZodType = z.ZodType>(
  declared: Schemas<Key, Value> & CsvOutputOptions & { readonly value: Value },
): Output<NoInfer<Key>, NoInfer<Value>, CsvOutputOptions> {
  return declareOutput<Key, Value, CsvOutputOptions>("csv", declared, { key: z.null() });
}
