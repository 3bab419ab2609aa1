import type * as z from "zod";

/** Where a format's code is: `millrace/formats/NAME`, which exports `input` or `output`, or the user's own object. */
export type FormatReference = string | object;

interface Port<Key extends z.ZodType, Value extends z.ZodType, Options> {
  readonly format: FormatReference;
  readonly key: Key;
  readonly value: Value;
  readonly options: Options;
}

/** What `from.*` returns. */
export interface Input<Key extends z.ZodType = z.ZodType, Value extends z.ZodType = z.ZodType, Options = object>
  extends Port<Key, Value, Options> {
  readonly direction: "input";
}

/** What `to.*` returns. */
export interface Output<Key extends z.ZodType = z.ZodType, Value extends z.ZodType = z.ZodType, Options = object>
  extends Port<Key, Value, Options> {
  readonly direction: "output";
}

export interface Schemas<Key extends z.ZodType, Value extends z.ZodType> {
  readonly key?: Key;
  readonly value?: Value;
}

export interface FileInputOptions {
  /** `false` gives each file to one task, whole. */
  readonly splittable?: boolean;
  /** `false` stops small files from sharing a task. */
  readonly pack?: boolean;
  /** Keeps the files for which it returns true. */
  readonly filter?: (path: string) => boolean;
}

export interface TextFileInputOptions extends FileInputOptions {
  /** An encoding label such as `gbk` or `windows-1252`. UTF-8 by default. */
  readonly encoding?: string;
}

export type Compression = "gzip" | "deflate" | "zstd" | "snappy" | "lz4";

export interface FileOutputOptions {
  readonly compression?: Compression;
  /** `false` writes a part file even for a task with no records. */
  readonly lazy?: boolean;
}

function port<Key extends z.ZodType, Value extends z.ZodType, Options extends object>(
  format: FormatReference,
  { key, value, ...options }: Schemas<Key, Value> & Options,
  defaults: Schemas<z.ZodType, z.ZodType>,
): Port<Key, Value, Options> {
  return {
    format,
    key: (key ?? defaults.key) as Key,
    value: (value ?? defaults.value) as Value,
    options: options as Options,
  };
}

/** Separates the schemas in `declared` from the options. `defaults` must match the caller's default type arguments. */
export function declareInput<Key extends z.ZodType, Value extends z.ZodType, Options extends object>(
  format: FormatReference,
  declared: Schemas<Key, Value> & Options,
  defaults: Schemas<z.ZodType, z.ZodType> = {},
): Input<Key, Value, Options> {
  return { direction: "input", ...port<Key, Value, Options>(format, declared, defaults) };
}

export function declareOutput<Key extends z.ZodType, Value extends z.ZodType, Options extends object>(
  format: FormatReference,
  declared: Schemas<Key, Value> & Options,
  defaults: Schemas<z.ZodType, z.ZodType> = {},
): Output<Key, Value, Options> {
  return { direction: "output", ...port<Key, Value, Options>(format, declared, defaults) };
}
