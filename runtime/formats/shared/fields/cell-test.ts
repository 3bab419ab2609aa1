import { type Column, columnOf } from "../../../../dsl/columns.js";
import { BadRecordError } from "../../../base/index.js";
import { type CellReader, NativeRowReader, testOf } from "../../../codec/index.js";
import type { FieldTest } from "../../format.js";

/** The next cell as its column's type, before the schema's checks. */
export function cellOf(reader: CellReader, { type, mayBeEmpty, nullable }: Column): unknown {
  if (mayBeEmpty && reader.empty()) return nullable ? null : undefined;
  return type === "null" ? reader.plain() : reader[type]();
}

/** Makes a field's value of a cell that a library has decoded. Null for an empty cell, and undefined in any doubt. */
export function cellValueOf({ field, node }: FieldTest): (cell: unknown) => unknown {
  const column = columnOf(node, field);
  if (column.type === "plain") return () => undefined;
  const reader = new NativeRowReader([column]);
  const row: unknown[] = [undefined];
  return (cell) => {
    row[0] = cell;
    try {
      return cellOf(reader.open(row), column) ?? null;
    } catch (error) {
      if (!(error instanceof BadRecordError)) throw error;
    }
  };
}

/** Whether the row of such a cell may pass. A cell that does not fit is kept, to be refused as a bad record. */
export function cellTestOf(test: FieldTest): (cell: unknown) => boolean {
  const passes = testOf(test.comparisons, test.node);
  const fieldValueOf = cellValueOf(test);
  const mayPass = (cell: unknown): boolean => {
    const value = fieldValueOf(cell);
    return value === undefined || passes(value);
  };
  const { type } = columnOf(test.node, test.field);
  return type === "int" || type === "float"
    ? (cell) => (Number.isFinite(cell) ? passes(cell) : mayPass(cell))
    : mayPass;
}
