import * as z from "zod";
import type { OptionsOf } from "../options.js";
import { type Declare, defineFormat, type NoSchema } from "../ports.js";

/** `"orders"`, `"sales.orders"`, or the parts of a name that holds a dot: `["sales", "orders.2026"]`. */
export type SqlTable = string | readonly [table: string] | readonly [schema: string, table: string];

const tableOptions = () => ({
  table: z.custom<SqlTable>(),
  /** The column of each field whose name differs by more than letter case and underscores. */
  columns: z.record(z.string(), z.string()),
});

const inputOptions = () => ({
  ...tableOptions(),
  /** One SELECT. `:name` stands for the job's parameter of that name. */
  query: z.string(),
  /**
   * The column whose ranges tasks read. By default a table's primary key; a query is then read by one task.
   * Rows could move between the ranges of a column outside the primary key, so the key is split in its place, and
   * where there is none, one task reads all. Each task's rows are still sorted by this column.
   */
  splitBy: z.string(),
  /**
   * Your promise that no row's `splitBy` value changes during the run, so that any column can be split.
   * Without `splitBy`, it splits a SQLite table that has no primary key by row id.
   */
  assumeStable: z.boolean(),
});
export type SqlInputOptions = OptionsOf<typeof inputOptions> &
  ({ readonly table: SqlTable; readonly query?: never } | { readonly query: string; readonly table?: never });

/** Reads the rows of a table or query. `--input` gives the database. */
export const fromSql: Declare<"input", z.ZodNull, never, SqlInputOptions> = defineFormat("input", {
  name: "sql",
  options: inputOptions,
  key: () => z.null(),
  readsByName: true,
});

const outputOptions = () => ({
  ...tableOptions(),
  /**
   * `insert` (the default) adds rows. `replace` first deletes all of the table's rows.
   * `upsert` updates the rows that match on the columns of `key`, or else on the primary key, and adds the rest.
   */
  mode: z.enum(["insert", "upsert", "replace"]),
});
export type SqlOutputOptions = OptionsOf<typeof outputOptions> & { readonly table: SqlTable };

/** Loads the rows into an existing table, in one transaction, once the run has succeeded. `--output` gives the database. */
export const toSql: Declare<"output", z.ZodNull, NoSchema, SqlOutputOptions> = defineFormat("output", {
  name: "sql",
  options: outputOptions,
  key: () => z.null(),
});
