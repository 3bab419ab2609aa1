import type { CellWriter } from "../../codec/index.js";
import type { WriteContext } from "../format.js";

function ignore(): void {}

export const IGNORED_CELLS: CellWriter = {
  null: ignore,
  missing: ignore,
  string: ignore,
  int: ignore,
  float: ignore,
  decimal: ignore,
  bigint: ignore,
  boolean: ignore,
  date: ignore,
  bytes: ignore,
  plain: ignore,
};

/** A function that throws for a pair that does not fit an output's schemas, and writes nothing. */
export function pairCheck(output: Pick<WriteContext, "key" | "value">): (key: unknown, value: unknown) => void {
  return (key, value) => {
    output.key.write(IGNORED_CELLS, key);
    output.value.write(IGNORED_CELLS, value);
  };
}
