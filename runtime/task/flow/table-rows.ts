import { BinaryReader, type ValueCodec } from "../../codec/index.js";
import { commonBytes, hashKey, type JoinTable } from "../../shuffle/index.js";
import { RecentTexts } from "./recent-texts.js";

const MAX_KEPT_ROWS = 1 << 15;
const MAX_KEPT_ROW_BYTES = 128;
const SLOTS = 4 * MAX_KEPT_ROWS;
/** Bounds the time that rows with colliding hashes can take. */
const MAX_PROBES = 16;

const ofTables = new WeakMap<JoinTable, TableRows>();

/**
 * Decodes the rows of a join's table. The table of a dimension has few different rows, and is read many times: each is
 * decoded once, and its entries are marked with its number.
 */
export class TableRows {
  private readonly reader = new BinaryReader();
  private readonly kept: unknown[] = [];
  /** Where the bytes of each kept row are, and by their hash, its number counted from 1. */
  private readonly starts: number[] = [];
  private readonly slots = new Uint16Array(SLOTS);
  /** False once there are too many rows, or one that holds an object, which a function might change. */
  private keeps = true;

  static of(table: JoinTable, codec: ValueCodec<unknown>): TableRows {
    if (!ofTables.has(table)) ofTables.set(table, new TableRows(table, codec));
    return ofTables.get(table) as TableRows;
  }

  private constructor(
    private readonly table: JoinTable,
    private readonly codec: ValueCodec<unknown>,
  ) {
    this.reader.open(table.entries);
    this.reader.scattered = new RecentTexts(table.entries);
  }

  at(entry: number): unknown {
    const mark = this.table.markOf(entry);
    return mark >= 0 ? this.kept[mark] : this.decode(entry);
  }

  private decode(entry: number): unknown {
    const start = this.table.valueAt(entry);
    this.reader.at = start;
    const row = this.codec.read(this.reader);
    if (this.keeps && this.reader.at - start <= MAX_KEPT_ROW_BYTES)
      this.keep(entry, row as object, start, this.reader.at - start);
    return row;
  }

  /** No encoded row is the start of another. */
  private keep(entry: number, row: object, start: number, size: number): void {
    const { kept, slots, starts } = this;
    const { view } = this.table.entries;
    let slot = hashKey(view, start, start + size) & (SLOTS - 1);
    for (
      let probes = 0;
      slots[slot] !== 0 && commonBytes(view, start, view, starts[slots[slot] - 1], size) !== size;
      probes++
    ) {
      if (probes === MAX_PROBES) return;
      slot = (slot + 1) & (SLOTS - 1);
    }
    if (slots[slot] === 0) {
      this.keeps =
        kept.length < MAX_KEPT_ROWS && Object.values(row).every((value) => typeof value !== "object" || value === null);
      if (!this.keeps) return;
      starts.push(start);
      slots[slot] = kept.push(row);
    }
    this.table.mark(entry, slots[slot] - 1);
  }
}
