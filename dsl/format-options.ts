/** The names of each built-in format's options, so that a run with no type check still refuses a misspelt one. */
import type { CsvInputOptions, CsvOutputOptions } from "./formats/csv.js";
import type { HbaseInputOptions, HbaseOutputOptions } from "./formats/hbase.js";
import type { JsonInputOptions } from "./formats/json.js";
import type { JsonlInputOptions, JsonlOutputOptions } from "./formats/jsonl.js";
import type { KeyValueInputOptions } from "./formats/key-value.js";
import type { ParquetInputOptions, ParquetOutputOptions } from "./formats/parquet.js";
import type { SequenceFileInputOptions, SequenceFileOutputOptions } from "./formats/sequence-file.js";
import type { SqlInputOptions, SqlOutputOptions } from "./formats/sql.js";
import type { TextInputOptions, TextOutputOptions } from "./formats/text.js";
import type { WholeFileInputOptions } from "./formats/whole-file.js";

/** The compiler sees to it that every option is listed. */
function namesOf<Options>(options: Record<keyof Options, 1>): string[] {
  return Object.keys(options);
}

const FILES = { splittable: 1, pack: 1, filter: 1 } as const;
const LINES = { ...FILES, encoding: 1, maxLineBytes: 1, dateOrder: 1 } as const;
const TEXT = { ...LINES, delimiter: 1, linesPerTask: 1, decimal: 1 } as const;
const PARTS = { compression: 1, lazy: 1 } as const;
const CSV = { header: 1, delimiter: 1, escapeFormulas: 1 } as const;
const HBASE = { table: 1, family: 1, columns: 1, asText: 1 } as const;

/** What `from.*` adds to the options that it was given. */
export const DERIVED_OPTIONS: readonly string[] = ["keyDeclared"];

export const FORMAT_OPTIONS: Readonly<Record<"input" | "output", Partial<Record<string, readonly string[]>>>> = {
  input: {
    text: namesOf<TextInputOptions>(TEXT),
    "key-value": namesOf<KeyValueInputOptions>({ ...TEXT, separator: 1 }),
    "whole-file": namesOf<WholeFileInputOptions>({ pack: 1, filter: 1, encoding: 1, maxFileBytes: 1 }),
    csv: namesOf<CsvInputOptions>({
      ...LINES,
      ...CSV,
      decimal: 1,
      columns: 1,
      quote: 1,
      escape: 1,
      comment: 1,
      shortRows: 1,
    }),
    json: namesOf<JsonInputOptions>({ pack: 1, filter: 1, encoding: 1, dateOrder: 1, maxRecordBytes: 1 }),
    jsonl: namesOf<JsonlInputOptions>(LINES),
    parquet: namesOf<ParquetInputOptions>(FILES),
    "sequence-file": namesOf<SequenceFileInputOptions>({ ...FILES, as: 1 }),
    sql: namesOf<SqlInputOptions>({ table: 1, query: 1, columns: 1, splitBy: 1, assumeStable: 1 }),
    hbase: namesOf<HbaseInputOptions>({ ...HBASE, startRow: 1, endRow: 1, batch: 1 }),
  },
  output: {
    text: namesOf<TextOutputOptions>({ ...PARTS, separator: 1, raw: 1 }),
    csv: namesOf<CsvOutputOptions>({ ...PARTS, ...CSV }),
    jsonl: namesOf<JsonlOutputOptions>(PARTS),
    parquet: namesOf<ParquetOutputOptions>(PARTS),
    "sequence-file": namesOf<SequenceFileOutputOptions>({
      ...PARTS,
      compressionType: 1,
      metadata: 1,
      as: 1,
      keyClass: 1,
      valueClass: 1,
    }),
    sql: namesOf<SqlOutputOptions>({ table: 1, columns: 1, mode: 1 }),
    hbase: namesOf<HbaseOutputOptions>(HBASE),
    nothing: [],
  },
};
