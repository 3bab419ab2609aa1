import { DuckDBInstance } from "@duckdb/node-api";
import { scratchPath } from "./support.js";

const settings = { threads: "1", autoinstall_known_extensions: "false" };
const connection = await (await DuckDBInstance.create(":memory:", settings)).connect();

export async function query(sql) {
  return (await connection.runAndReadAll(sql)).getRowObjectsJS();
}

/** A Parquet file that DuckDB wrote. */
export async function parquetOf(select, options = "") {
  const path = scratchPath(".parquet");
  await query(`COPY (${select}) TO '${path}' (FORMAT parquet${options && `, ${options}`})`);
  return path;
}
