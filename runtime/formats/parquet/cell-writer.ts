import { type CellWriter, daysOf, type Plain, wideToScaled } from "../../codec/index.js";
import type { LeafWriter } from "./leaf-writer.js";
import type { Shredder, Write } from "./shred.js";

/** Appends each cell of a row straight to its column. */
export class ShreddingCells implements CellWriter {
  private index = 0;
  private readonly leaves: readonly LeafWriter[];
  private readonly writes: readonly Write[];

  constructor({ firstLeaves, writes }: Shredder) {
    this.leaves = firstLeaves;
    this.writes = writes;
  }

  /** Starts a row. */
  open(): void {
    this.index = 0;
  }

  null(): void {
    this.plain(null);
  }

  missing(): void {
    this.plain(null);
  }

  string(value: string): void {
    appendString(this.leaves[this.index++].present(0), value);
  }

  int(value: number): void {
    this.leaves[this.index++].present(0).number(value);
  }

  float(value: number): void {
    this.int(value);
  }

  decimal(scaled: number): void {
    this.int(scaled);
  }

  bigint(value: bigint): void {
    this.leaves[this.index++].present(0).bigint(value);
  }

  boolean(value: boolean): void {
    this.int(value ? 1 : 0);
  }

  date(value: Date): void {
    this.int(value.getTime());
  }

  bytes(value: Uint8Array): void {
    this.leaves[this.index++].present(0).bytes(value);
  }

  plain(value: Plain): void {
    this.writes[this.index++](value, 0);
  }
}

/** A string is a text, a day or a wide decimal. */
function appendString(leaf: LeafWriter, value: string): void {
  if (leaf.type === "BYTE_ARRAY") leaf.text(value);
  else if (leaf.type === "INT32") leaf.number(daysOf(value));
  else leaf.int128(wideToScaled(value, leaf.element.scale ?? 0));
}
