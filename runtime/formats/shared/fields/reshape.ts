/** Gives a format other columns than the schema has, and gives the schema's decoder the cells that it expects. */

import * as z from "zod";
import { type Column, columnOf } from "../../../../dsl/columns.js";
import { BadRecordError } from "../../../base/index.js";
import { type CellReader, is, NativeRowReader, type RowDecoder, setField } from "../../../codec/index.js";
import type { RowSchema } from "../../format.js";
import type { Spelling } from "../text-cells/spelling.js";
import { cellOf } from "./cell-test.js";
import { type FolderFields, partitionValue, withoutColumns } from "./partitions.js";

type Decoding = RowSchema & RowDecoder<unknown>;
type FolderCells = readonly (FolderCell | undefined)[];

/** What each result of `withFolderColumns` was made from. */
const supplied = new WeakMap<Decoding, { readonly schema: Decoding; readonly folderCells: FolderCells }>();

/** For a file that lacks the fields that its folders supply. */
export function withFolderColumns(schema: Decoding, fields: FolderFields, spelling: Spelling): Decoding {
  if (!schema.columns.some((column) => fields.has(column))) return schema;
  const folderCells = folderCellsOf(schema, fields, spelling);
  const cells = new JoinedCells(folderCells, false);
  const lacking: Decoding = { ...withoutColumns(schema, fields), read: (reader) => schema.read(cells.open(reader)) };
  supplied.set(lacking, { schema, folderCells });
  return lacking;
}

/** For each column of `declared`, its folder's cell if it has one. Undefined unless folders are all that `given` lacks. */
export function folderCellsBetween(declared: Decoding, given: Decoding): FolderCells | undefined {
  const origin = given === declared ? { schema: declared, folderCells: [] } : supplied.get(given);
  return origin?.schema === declared ? origin.folderCells : undefined;
}

/** For records that each have names of their own: a folder supplies the fields that a record lacks. */
export function withFolderDefaults(schema: Decoding, fields: FolderFields, spelling: Spelling): Decoding {
  if (!schema.columns.some((column) => fields.has(column))) return schema;
  const folderCells = folderCellsOf(schema, fields, spelling);
  const cells = new JoinedCells(folderCells, true);
  const filled = (record: unknown): unknown => {
    if (!is.record(record)) return record;
    const whole = { ...record };
    for (const cell of folderCells) {
      if (cell && !Object.hasOwn(whole, cell.column.name))
        setField(whole, cell.column.name, cellOf(cell.open(), cell.column));
    }
    return whole;
  };
  return { ...schema, zod: z.preprocess(filled, schema.zod), read: (reader) => schema.read(cells.open(reader)) };
}

/** For a loose or strict object: the file's other columns follow the declared ones, so that zod sees them. */
export function withOtherColumns(schema: Decoding, names: readonly string[]): Decoding {
  const others = otherColumnsOf(schema, names);
  if (others.length === 0) return schema;
  const cells = new JoinedCells([], false, others);
  return { ...schema, columns: [...schema.columns, ...others], read: (reader) => schema.read(cells.open(reader)) };
}

/** None, unless the schema is a loose or strict object. */
export function otherColumnsOf({ tree: { root } }: RowSchema, names: readonly string[]): Column[] {
  const rest = root.kind === "object" ? root.rest : undefined;
  return rest === undefined ? [] : names.map((name) => columnOf(rest, name));
}

function folderCellsOf({ columns }: RowSchema, fields: FolderFields, spelling: Spelling): (FolderCell | undefined)[] {
  return columns.map((column) => {
    const text = fields.get(column);
    return text === undefined ? undefined : new FolderCell(column, text, spelling);
  });
}

/** The one value that a folder gives to all the records of a file. */
export class FolderCell {
  private readonly reader: NativeRowReader;
  private readonly row: unknown[] = [];
  private readonly refusal: BadRecordError | undefined;

  constructor(
    readonly column: Column,
    text: string | null,
    spelling: Spelling,
  ) {
    this.reader = new NativeRowReader([column]);
    try {
      this.row[0] = partitionValue(text, column, spelling) ?? (column.nullable ? null : undefined);
    } catch (error) {
      if (!(error instanceof BadRecordError)) throw error;
      this.refusal = new BadRecordError(`${error.message}. It comes from the name of a folder`);
    }
    if (text === null && !column.mayBeEmpty) {
      this.refusal = new BadRecordError(
        `field "${column.name}": its folder stands for null. Add .nullable() to its schema`,
      );
    }
  }

  open(): CellReader {
    if (this.refusal) throw this.refusal;
    const [value] = this.row;
    // Records must not share an object that a mapper can change.
    return this.reader.open(typeof value === "object" && value !== null ? [copyOf(value)] : this.row);
  }
}

function copyOf(value: object): object {
  return value instanceof Date ? new Date(value) : structuredClone(value);
}

class JoinedCells implements CellReader {
  private row!: CellReader;
  private column = 0;
  /** The cursor that holds the next cell, once `empty` has had to find it. */
  private found: CellReader | undefined = undefined;
  private passed!: CellReader;

  /** With `rowFirst`, a folder's cell is used only where the row has none. */
  constructor(
    private readonly folderCells: readonly (FolderCell | undefined)[],
    private readonly rowFirst: boolean,
    private readonly otherColumns: readonly Column[] = [],
  ) {}

  open(row: CellReader): this {
    this.row = row;
    this.column = 0;
    this.found = undefined;
    return this;
  }

  empty(): boolean {
    const cursor = this.next();
    const isEmpty = cursor.empty();
    if (isEmpty) this.passed = cursor;
    else this.found = cursor;
    return isEmpty;
  }

  wasNull(): boolean {
    return this.passed.wasNull();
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

  skip(): void {
    if (this.folderCells[this.column++] === undefined) this.row.skip?.();
  }

  others(): Readonly<Record<string, unknown>> | undefined {
    if (this.otherColumns.length === 0) return this.row.others?.();
    const fields = {};
    for (const column of this.otherColumns) setField(fields, column.name, cellOf(this.row, column));
    return fields;
  }

  private next(): CellReader {
    const { found, row } = this;
    if (found !== undefined) {
      this.found = undefined;
      return found;
    }
    const cell = this.folderCells[this.column++];
    return cell === undefined || (this.rowFirst && !row.absent?.()) ? row : cell.open();
  }
}
