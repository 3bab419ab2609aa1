import * as z from "zod";
import { declareInput, declareOutput, type Input, type Output, type Schemas } from "../ports.js";

/** How records lie in a table. The key is the row key, and each field of the value is a column. */
export interface HbaseOutputOptions {
  /** `"visits"` or `"namespace:visits"`. */
  readonly table: string;
  /** The family of the fields that name none. It may be left out for a table with one family. */
  readonly family?: string;
  /** The `family:qualifier` of each field that is not stored under its own name. */
  readonly columns?: Readonly<Record<string, string>>;
  /** Stores numbers, booleans and dates as text, as the HBase shell and ImportTsv do: all of them, or these fields. */
  readonly asText?: boolean | readonly string[];
}

/** A value of the key's type, or a row key's bytes. */
export type HbaseRowKey = string | number | bigint | Date | Uint8Array;

export interface HbaseInputOptions extends HbaseOutputOptions {
  /** The first row to read. */
  readonly startRow?: HbaseRowKey;
  /** The first row not to read. */
  readonly endRow?: HbaseRowKey;
  /** The cells in one reply, 10,000 by default. Lower it for large cells. */
  readonly batch?: number;
}

/** Reads a table, one task a region. `--input` gives the REST gateway's URL. */
export function fromHbase<Key extends z.ZodType = z.ZodString, Value extends z.ZodType = z.ZodType>(
  declared: Schemas<Key, Value> & HbaseInputOptions & { readonly value: Value },
): Input<NoInfer<Key>, NoInfer<Value>, HbaseInputOptions> {
  return declareInput<Key, Value, HbaseInputOptions>("hbase", declared, { key: z.string() });
}

/** Puts the rows into an existing table, once the run has succeeded. `--output` gives the REST gateway's URL. */
export function toHbase<Key extends z.ZodType = z.ZodString, Value extends z.ZodType = z.ZodType>(
  declared: Schemas<Key, Value> & HbaseOutputOptions & { readonly value: Value },
): Output<NoInfer<Key>, NoInfer<Value>, HbaseOutputOptions> {
  return declareOutput<Key, Value, HbaseOutputOptions>("hbase", declared, { key: z.string() });
}
