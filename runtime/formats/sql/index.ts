/** PostgreSQL, MySQL, MariaDB and SQLite. Only submit and commit build SQL, so tasks never load the query builder. */
import type { SqlInputOptions, SqlOutputOptions } from "../../../dsl/formats/sql.js";
import type { InputFormat, OutputFormat } from "../format.js";
import { copyPart } from "./copy-writer.js";
import { openSource, type SqlSplit } from "./source.js";

export const input: InputFormat<SqlInputOptions, SqlSplit> = {
  plan: async (options, ctx) => (await import("./plan.js")).planSplits(options, ctx),
  open: (split, _options, ctx) => openSource(split, ctx),
};

export const output: OutputFormat<SqlOutputOptions> = {
  prepare: async (_options, ctx) => copyPart(ctx),
  check: async (options, ctx) => (await import("./commit.js")).checkTarget(options, ctx),
  commit: async (options, ctx) => (await import("./commit.js")).commit(options, ctx),
};
