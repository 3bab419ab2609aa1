import { UsageError } from "../../../base/index.js";
import type { CellReader } from "../../../codec/index.js";
import type { RowSchema } from "../../format.js";

const OFFSET_TYPES = ["int", "bigint", "float", "string"];

/** Throws unless `key` can hold a record's offset. `format` is as the user wrote it, such as `from.text`. */
export function checkOffsetKey({ shape, columns }: RowSchema, format: string): void {
  if (shape === "none" || (shape === "single" && OFFSET_TYPES.includes(columns[0].type))) return;
  throw new UsageError(`The key of ${format} is a byte offset. Declare it as z.int() or z.null(), or leave it out.`);
}

/** A row of one cell: the offset of a record. */
export class OffsetCell implements CellReader {
  offset = 0;

  empty(): boolean {
    return false;
  }

  wasNull(): boolean {
    return false;
  }

  string(): string {
    return String(this.offset);
  }

  int(): number {
    return this.offset;
  }

  float(): number {
    return this.offset;
  }

  bigint(): bigint {
    return BigInt(this.offset);
  }

  boolean(): never {
    return this.plain();
  }

  date(): never {
    return this.plain();
  }

  bytes(): never {
    return this.plain();
  }

  plain(): never {
    throw new UsageError("The key of this input is a byte offset. Declare it as z.int() or z.null().");
  }
}
