import * as z from "zod";
import { declareInput, declareOutput, type Input, type Output, type Schemas } from "../ports.js";

/** `"orders"`, `"sales.orders"`, or the parts of a name that holds a dot: `["sales", "orders.2026"]`. */
export type SqlTable = string | readonly [table: string] | readonly [schema: string, table: string];

interface SqlColumnOptions {
  /** The column of each field whose name differs by more than letter case and underscores. */
  readonly columns?: Readonly<Record<string, string>>;
}

export type SqlInputOptions = SqlColumnOptions & {
  /**
   * The column whose ranges tasks read. By default a table's primary key; a query is then read by one task.
   * Rows could move between the ranges of a column outside the primary key, so the key is split in its place, and
   * where there is none, one task reads all. Each task's rows are still sorted by this column.
   */
  readonly splitBy?: string;
  /**
   * Your promise that no row's `splitBy` value changes during the run, so that any column can be split.
   * Without `splitBy`, it splits a SQLite table that has no primary key by row id.
   */
  readonly assumeStable?: boolean;
} & (
    | { readonly table: SqlTable; readonly query?: never }
    | {
        /** One SELECT. `:name` stands for the job's parameter of that name. */
        readonly query: string;
        readonly table?: never;
      }
  );

/** Reads the rows of a table or query. `--input` gives the database. */
export function fromSql<Key extends z.ZodType = z.ZodNull, Value extends z.ZodType = z.ZodType>(
  declared: Schemas<Key, Value> & SqlInputOptions & { readonly value: Value },
): Input<NoInfer<Key>, NoInfer<Value>, SqlInputOptions> {
  return declareInput<Key, Value, SqlInputOptions>("sql", declared, { key: z.null() });
}

export interface SqlOutputOptions extends SqlColumnOptions {
  readonly table: SqlTable;
  /**
   * `insert` (the default) adds rows. `replace` first deletes all of the table's rows.
   * `upsert` updates the rows that match on the columns of `key`, or else on the primary key, and adds the rest.
   */
  readonly mode?: "insert" | "upsert" | "replace";
}

/** Loads the rows into an existing table, in one transaction, once the run has succeeded. `--output` gives the database. */
export function toSql<Key extends z.ZodType = z.ZodNull, Value extends z.ZodType = z.ZodType>(
  declared: Schemas<Key, Value> & SqlOutputOptions & { readonly value: Value },
): Output<NoInfer<Key>, NoInfer<Value>, SqlOutputOptions> {
  return declareOutput<Key, Value, SqlOutputOptions>("sql", declared, { key: z.null() });
}
