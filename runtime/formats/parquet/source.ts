import type { Column } from "../../../dsl/columns.js";
import { NativeRowReader, type Plain, showPlain } from "../../codec/index.js";
import type { Position, ReadContext, Source } from "../format.js";
import { OffsetCell } from "../shared/lines/offset-cell.js";
import type { Read } from "./assemble.js";
import { rowsIn, unreadable } from "./footer.js";
import type { LeafReader } from "./leaf-reader.js";
import type { FileMetaData, RowGroup } from "./library.js";
import { chunksOf, type ParquetSplit } from "./plan.js";
import { rowReaderOf } from "./row-reader.js";

/** What all columns together read ahead, and the least that each does. */
const READ_BYTES = 8 * 1024 * 1024;
const LEAST_READ_BYTES = 64 * 1024;
const BLOCK_ROWS = 8192;

export class ParquetSource implements Source {
  private readonly columns: readonly Column[];
  private readonly keyWidth: number;
  private readonly reads: readonly Read[];
  private readonly leaves: readonly LeafReader[];
  private readonly groups: RowGroup[];
  private readonly row: unknown[];
  private readonly cells: NativeRowReader;
  /** The current row's number in the file. */
  private readonly number = new OffsetCell();
  private readonly rowsBefore: number;
  private readonly rows: number;
  private leftInGroup = 0;
  private leftInBlock = 0;

  constructor(
    private readonly split: ParquetSplit,
    footer: FileMetaData,
    options: object,
    private readonly ctx: ReadContext,
  ) {
    const { columns, cells, leaves } = rowReaderOf(split.path, footer, options, ctx);
    this.columns = columns;
    this.keyWidth = columns.length - ctx.value.columns.length;
    this.reads = cells;
    this.leaves = leaves;
    this.groups = footer.row_groups.slice(...split.groups);
    this.row = cells.map(() => undefined);
    this.cells = new NativeRowReader(columns);
    this.rowsBefore = rowsIn(footer.row_groups.slice(0, split.groups[0]));
    this.rows = rowsIn(this.groups);
    this.number.offset = this.rowsBefore - 1;
  }

  async fill(): Promise<boolean> {
    while (this.leftInGroup <= 0) {
      const group = this.groups.shift();
      if (group === undefined) return false;
      await this.startGroup(group);
    }
    let rows = Math.min(this.leftInGroup, BLOCK_ROWS);
    await Promise.all(this.leaves.map((leaf) => leaf.load()));
    for (const leaf of this.leaves) rows = Math.min(rows, leaf.rows);
    for (const leaf of this.leaves) leaf.rows -= rows;
    this.leftInGroup -= rows;
    this.leftInBlock = rows;
    return true;
  }

  next(): boolean {
    if (this.leftInBlock === 0) return false;
    this.leftInBlock--;
    this.number.offset++;
    const { reads, row } = this;
    for (let index = 0; index < reads.length; index++) row[index] = reads[index]();
    return true;
  }

  key(): unknown {
    return this.ctx.key.read(this.keyWidth === 0 ? this.number : this.cells.open(this.row));
  }

  value(): unknown {
    return this.ctx.value.read(this.cells.open(this.row, this.keyWidth));
  }

  position(): Position {
    return { row: this.number.offset };
  }

  raw(): string {
    const row = Object.fromEntries(this.columns.map(({ name }, index) => [name, this.row[index]]));
    return showPlain(row as Plain);
  }

  bytesRead(): number {
    const loaded = this.number.offset + 1 + this.leftInBlock - this.rowsBefore;
    return loaded >= this.rows ? this.split.length : Math.floor((this.split.length * loaded) / this.rows);
  }

  /** No file stays open between reads. */
  async close(): Promise<void> {}

  private async startGroup(group: RowGroup): Promise<void> {
    const chunks = new Map(chunksOf(group).map((chunk) => [JSON.stringify(chunk.path_in_schema), chunk]));
    const readBytes = Math.max(LEAST_READ_BYTES, Math.floor(READ_BYTES / this.leaves.length));
    for (const leaf of this.leaves) {
      const chunk = chunks.get(JSON.stringify(leaf.column.path));
      if (chunk === undefined) throw unreadable(this.split.path, `a row group lacks "${leaf.column.path.join(".")}"`);
      await leaf.start(this.split, chunk, readBytes);
    }
    this.leftInGroup = Number(group.num_rows);
  }
}
