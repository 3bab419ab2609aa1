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
import type { SpellingOptions } from "./text.js";

export interface CsvInputOptions extends TextFileInputOptions, SpellingOptions {
  /** True by default, unless `columns` is a list. With no header, cells are in the order of the schema's fields. */
  readonly header?: boolean;
  /** By default a comma, semicolon, tab, bar or Ctrl-A, whichever each file has. */
  readonly delimiter?: string;
  /** A name for each of the file's columns in order, or the heading that the file has for a field. */
  readonly columns?: readonly string[] | Readonly<Record<string, string>>;
  /** `false` for a file in which a quote is a character like any other. */
  readonly quote?: boolean;
  /** Makes the next character text: `"\\"` for Spark's `\"` and for MySQL's dumps. */
  readonly escape?: string;
  /** Lines that start with this, such as `"#"`, are skipped. */
  readonly comment?: string;
  /** `true` for a file whose rows leave out the empty cells at their end. */
  readonly shortRows?: boolean;
  /** `false` keeps the apostrophe that `to.csv` puts before a formula. */
  readonly escapeFormulas?: boolean;
  /** The longest row, quoted line breaks included. 8 MiB by default. */
  readonly maxLineBytes?: number;
}

/** Rows. The key is a row's byte offset, unless it is declared as columns of the file. */
export function fromCsv<Key extends z.ZodType = z.ZodInt, Value extends z.ZodType = z.ZodType>(
  declared: Schemas<Key, Value> & CsvInputOptions & { readonly value: Value },
): Input<NoInfer<Key>, NoInfer<Value>, CsvInputOptions> {
  const options = declared.key === undefined ? declared : { ...declared, keyDeclared: true };
  return declareInput<Key, Value, CsvInputOptions>("csv", options, { key: z.int() });
}

export interface CsvOutputOptions extends FileOutputOptions {
  /** `false` leaves out the header that otherwise starts each part. */
  readonly header?: boolean;
  /** A comma by default. */
  readonly delimiter?: string;
  /** `false` writes every string as it is, even one that a spreadsheet would run as a formula. */
  readonly escapeFormulas?: boolean;
}

/** A row for each record: the key's cells and then the value's. */
export function toCsv<Key extends z.ZodType = z.ZodNull, Value extends z.ZodType = z.ZodType>(
  declared: Schemas<Key, Value> & CsvOutputOptions & { readonly value: Value },
): Output<NoInfer<Key>, NoInfer<Value>, CsvOutputOptions> {
  return declareOutput<Key, Value, CsvOutputOptions>("csv", declared, { key: z.null() });
}
