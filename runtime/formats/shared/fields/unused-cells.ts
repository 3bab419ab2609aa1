/** For a format that needs every declared field to find its columns, when a flow reads only some. */
import type { CellReader, RowDecoder } from "../../../codec/index.js";
import type { RowSchema } from "../../format.js";

/** The schema as it was declared, with the columns that are not read marked. */
export function wholeOf(schema: RowSchema): RowSchema {
  const { whole, columns: used } = schema;
  if (whole === undefined) return schema;
  const columns = whole.columns.map((column) =>
    used.some(({ name }) => name === column.name) ? column : { ...column, isUnused: true },
  );
  return { ...whole, columns };
}

/** The same with a decoder, which passes over those columns' cells. The fields must be in their declared order. */
export function withUnusedCells(schema: RowSchema & RowDecoder<unknown>): RowSchema & RowDecoder<unknown> {
  if (schema.whole === undefined) return schema;
  const whole = wholeOf(schema);
  const gaps = [0];
  for (const { isUnused } of whole.columns) {
    if (isUnused) gaps[gaps.length - 1]++;
    else gaps.push(0);
  }
  const cells = new UsedCells(Int32Array.from(gaps));
  return { ...whole, read: (reader) => cells.read(schema, reader) };
}

class UsedCells implements CellReader {
  private row!: CellReader;
  private column = 0;
  /** True once `empty` has had to find the next cell. */
  private found = false;

  /** `gaps` counts the unused cells before each used one, and after the last. */
  constructor(private readonly gaps: Int32Array) {}

  read(decoder: RowDecoder<unknown>, row: CellReader): unknown {
    this.row = row;
    this.column = 0;
    this.found = false;
    const value = decoder.read(this);
    // A cursor may learn only at a row's end that it has too many cells, or too few.
    this.next();
    return value;
  }

  empty(): boolean {
    this.found = !this.next().empty();
    return !this.found;
  }

  wasNull(): boolean {
    return this.row.wasNull();
  }

  string(): string {
    return this.next().string();
  }

  int(): number {
    return this.next().int();
  }

  float(): number {
    return this.next().float();
  }

  bigint(): bigint {
    return this.next().bigint();
  }

  boolean(): boolean {
    return this.next().boolean();
  }

  date(): Date {
    return this.next().date();
  }

  bytes(): Uint8Array {
    return this.next().bytes();
  }

  plain(): unknown {
    return this.next().plain();
  }

  private next(): CellReader {
    const { row } = this;
    if (this.found) this.found = false;
    else for (let left = this.gaps[this.column++]; left > 0; left--) row.skip?.();
    return row;
  }
}
