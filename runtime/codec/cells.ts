/**
 * The cursors through which generated code reads and writes one row of any format.
 *
 * Generated code makes one call a cell, in the order of `columnsOf(schema)`. A cursor counts the calls, so it knows
 * each cell's column. When a key and a value share a row, the key's cells come first.
 */

/** A nested value with no classes but Date and Uint8Array: a set is an array, and a map an object or an array of pairs. */
export type Plain =
  | undefined
  | null
  | boolean
  | number
  | string
  | bigint
  | Date
  | Uint8Array
  | readonly Plain[]
  | { readonly [key: string]: Plain };

/** Each method returns exactly its type, or throws a `BadRecordError` that names the column. */
export interface CellReader {
  /** Passes the next cell and returns true if it is null, missing or blank. Otherwise stays, and returns false. */
  empty(): boolean;
  /** Whether the cell that `empty` just passed was null rather than missing. True where the format cannot tell. */
  wasNull(): boolean;
  /** For a format whose records each have their own names: as `empty`, but only for a field that the record lacks. */
  absent?(): boolean;
  string(): string;
  /** A safe integer. */
  int(): number;
  /** A finite number, unless the column's node is `infinite`. */
  float(): number;
  bigint(): bigint;
  boolean(): boolean;
  date(): Date;
  /** Bytes that the caller may keep. */
  bytes(): Uint8Array;
  /** Generated code checks the result, and takes JSON's spellings too: ISO dates, base64 bytes, numbers for bigints. */
  plain(): unknown;
  /** For a format that `skipsCells`: passes the next cell, whatever it holds. */
  skip?(): void;
  /** After the last cell of a loose or strict object: the fields of the row that it does not declare. */
  others?(): Readonly<Record<string, unknown>> | undefined;
}

/** Generated code has checked each value's type. A writer throws only for what its format cannot hold. */
export interface CellWriter {
  null(): void;
  missing(): void;
  string(value: string): void;
  int(value: number): void;
  float(value: number): void;
  /** A decimal that is a number. A wide one is a string with exactly its places. */
  decimal(scaled: number, places: number): void;
  bigint(value: bigint): void;
  boolean(value: boolean): void;
  date(value: Date): void;
  bytes(value: Uint8Array): void;
  plain(value: Plain): void;
}
