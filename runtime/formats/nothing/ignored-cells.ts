import type { CellWriter } from "../../codec/cells.js";

function ignore(): void {}

/** Writing a value here runs its checks, and nothing else. */
export const IGNORED_CELLS: CellWriter = {
  null: ignore,
  missing: ignore,
  string: ignore,
  int: ignore,
  float: ignore,
  bigint: ignore,
  boolean: ignore,
  date: ignore,
  bytes: ignore,
  plain: ignore,
};
