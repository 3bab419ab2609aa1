import { BadRecordError } from "../../base/index.js";
import { type CellReader, describeValue, NativeRowReader, ownField, type Plain, setField } from "../../codec/index.js";
import type { RowSchema } from "../format.js";
import type { TaggedReader } from "./cells.js";
import type { StoredRow } from "./layout.js";

/** Gives a stored key or value to a schema that may order, omit or shape its cells differently. */
export class RowAdapter {
  private readonly isDirect: boolean;
  /** For each wanted column, the stored one, or -1. Undefined when the shapes differ. */
  private readonly sources: readonly number[] | undefined;
  private readonly storedCells: Plain[];
  private readonly wantedCells: unknown[];
  private readonly native: NativeRowReader;

  constructor(
    private readonly stored: StoredRow,
    private readonly wanted: RowSchema,
    private readonly tagged: TaggedReader,
  ) {
    this.sources = stored.shape === wanted.shape ? sourcesOf(stored, wanted) : undefined;
    this.isDirect =
      stored.columns.length === wanted.columns.length &&
      wanted.columns.every(({ type, mayBeEmpty }, index) => {
        const column = stored.columns[index];
        return this.sources?.[index] === index && type === column.type && (mayBeEmpty || !column.mayBeEmpty);
      });
    this.storedCells = stored.columns.map(() => undefined);
    this.wantedCells = wanted.columns.map(() => undefined);
    this.native = new NativeRowReader(wanted.columns);
  }

  /** A cursor on the row at which the tagged reader stands. */
  cells(): CellReader {
    if (this.isDirect) return this.tagged;
    const { sources, storedCells, wantedCells } = this;
    if (sources === undefined) return this.native.open(this.takeApart(this.whole()));
    this.readCells();
    for (let index = 0; index < sources.length; index++) {
      wantedCells[index] = sources[index] < 0 ? undefined : storedCells[sources[index]];
    }
    return this.native.open(wantedCells);
  }

  /** Reads the row as one value. */
  whole(): Plain {
    const { storedCells, stored } = this;
    this.readCells();
    if (stored.shape === "none") return null;
    if (stored.shape === "single") return storedCells[0];
    if (stored.shape === "tuple") return storedCells.slice() as Plain[];
    const members: Record<string, Plain> = {};
    for (let index = 0; index < storedCells.length; index++) {
      if (storedCells[index] !== undefined) setField(members, stored.columns[index].name, storedCells[index]);
    }
    return members;
  }

  private readCells(): void {
    for (let index = 0; index < this.storedCells.length; index++) this.storedCells[index] = this.tagged.plain();
  }

  private takeApart(value: Plain): readonly unknown[] {
    const { shape, columns } = this.wanted;
    if (shape === "single" || columns.length === 0) return [value];
    if (shape === "tuple" && Array.isArray(value)) return value;
    if (shape === "object" && typeof value === "object" && value !== null) {
      return columns.map(({ name }) => ownField(value, name));
    }
    throw new BadRecordError(`expected ${shape === "tuple" ? "an array" : "an object"}, found ${describeValue(value)}`);
  }
}

function sourcesOf(stored: StoredRow, wanted: RowSchema): number[] {
  return wanted.columns.map(({ name }, index) => {
    if (wanted.shape === "object") return stored.columns.findIndex((column) => column.name === name);
    return index < stored.columns.length ? index : -1;
  });
}
