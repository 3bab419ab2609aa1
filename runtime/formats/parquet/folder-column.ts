import type { RowDecoder } from "../../codec/index.js";
import type { BatchCells } from "../format.js";
import type { FolderCell } from "../shared/fields/index.js";
import { batchValueOf } from "./batch-column.js";

/** For a batch: the one value that a partition folder gives to all the rows of a file. */
export class FolderColumn {
  private readonly slots: Int32Array;

  constructor(
    private readonly cell: FolderCell,
    private readonly decoder: RowDecoder<unknown>,
    mostRows: number,
  ) {
    this.slots = new Int32Array(mostRows);
  }

  /** Throws `BadRecordError` if the folder's name does not fit. */
  decode(): BatchCells {
    return { values: [batchValueOf(this.decoder.read(this.cell.open()))], slots: this.slots };
  }

  narrow(): undefined {
    return undefined;
  }
}
