/** Looks rows up in the other side of a join, for generated code. */

import type { JoinKind } from "../../../dsl/flow/row-types.js";
import { BinaryReader, BinaryWriter, ByteBuffer } from "../../codec/index.js";
import type { JoinSide, Portion, WiredShuffle } from "../../job/index.js";
import { ASK_THE_TABLE, IntegerIndex, type JoinTable, type KeyFilter } from "../../shuffle/index.js";

const UNMATCHED = -1;
/** Rows are read in any order, so the reader must not turn much more than one of them into text. */
const READ_AHEAD_BYTES = 192;
const integerIndexes = new WeakMap<JoinTable, IntegerIndex>();

export class JoinProbe implements JoinSide<unknown, unknown> {
  isLoaded = false;
  filter?: KeyFilter;
  private table!: JoinTable;
  private integers: IntegerIndex | undefined = undefined;
  private readonly key = new BinaryWriter();
  private readonly reader = new BinaryReader();
  private readonly matches: "all" | "one" | "none";
  /** Where the other side takes several tables in turn: a bit for each row that has matched, and the present row. */
  private matched?: ByteBuffer;
  private position = 0;
  private isLastTable = true;

  constructor(
    private readonly codecs: Pick<WiredShuffle, "key" | "value">,
    how: JoinKind,
    private readonly gives: NonNullable<Portion["gives"]>,
  ) {
    this.matches = !gives.matched || how === "anti" ? "none" : how === "semi" ? "one" : "all";
  }

  get needsOnlyKeys(): boolean {
    return this.matches !== "all";
  }

  /** Unless the first table is also the last, the same rows must be looked up in each, in the same order. */
  use(table: JoinTable, isLast: boolean): void {
    this.table = table;
    this.integers = integerIndexes.get(table);
    this.isLoaded = true;
    this.isLastTable = isLast;
    this.position = 0;
    this.reader.open(table.entries);
    if (!isLast && (this.gives.unmatched || this.matches === "one")) this.matched ??= new ByteBuffer();
  }

  mayMatch(key: unknown): boolean {
    return this.filter === undefined || this.filter.mayHold(this.encode(key));
  }

  first(key: unknown, integer?: number): number {
    let found = integer === undefined ? ASK_THE_TABLE : (this.integers ?? this.indexIntegers()).find(integer);
    if (found === ASK_THE_TABLE) found = key === null ? 0 : this.table.find(this.encode(key));
    const matchedBefore = this.matched !== undefined && this.note(this.matched, found !== 0);
    if (found === 0) return this.gives.unmatched && this.isLastTable && !matchedBefore ? UNMATCHED : 0;
    return this.matches === "none" || (this.matches === "one" && matchedBefore) ? 0 : found;
  }

  next(position: number): number {
    return position === UNMATCHED || this.matches === "one" ? 0 : this.table.next(position);
  }

  row(position: number): unknown {
    this.reader.at = this.table.valueAt(position);
    this.reader.limit = Math.min(this.reader.at + READ_AHEAD_BYTES, this.table.entries.length);
    return this.codecs.value.read(this.reader);
  }

  private indexIntegers(): IntegerIndex {
    const { table, reader } = this;
    this.integers = new IntegerIndex(table, (entry) => {
      reader.at = table.keyAt(entry);
      const key = this.codecs.key.read(reader) as Record<string, number> | null;
      for (const name in key) return key[name];
      return null;
    });
    integerIndexes.set(table, this.integers);
    return this.integers;
  }

  private encode(key: unknown): BinaryWriter {
    this.key.length = 0;
    this.codecs.key.write(this.key, key);
    return this.key;
  }

  /** Returns whether the present row had matched in an earlier table. */
  private note(matched: ByteBuffer, matches: boolean): boolean {
    const [byte, bit] = [Math.floor(this.position / 8), 1 << (this.position++ & 7)];
    if (byte === matched.length) matched.byte(0);
    const before = (matched.bytes[byte] & bit) !== 0;
    if (matches) matched.bytes[byte] |= bit;
    return before;
  }
}
