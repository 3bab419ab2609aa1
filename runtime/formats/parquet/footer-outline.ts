/**
 * Finds where a footer describes each column of each row group, without decoding those parts. They are nearly all of a
 * large footer, and a task needs few of them. A footer is in Thrift's compact protocol.
 */

const [STOP, TRUE, FALSE, BYTE, I64, DOUBLE, BINARY, LIST, STRUCT] = [0, 1, 2, 3, 6, 7, 8, 9, 12];
/** The numbers of two fields in parquet.thrift: of `FileMetaData`, and of `RowGroup`. */
const [ROW_GROUPS, COLUMNS] = [4, 1];
const EMPTY_LIST = Uint8Array.of(STRUCT);

export interface Outline {
  /** The same footer, but that its row groups have no columns. */
  readonly rest: Buffer;
  /** For each row group, where each of its `ColumnChunk`s starts. */
  readonly starts: readonly (readonly number[])[];
}

export function outlineOf(footer: Uint8Array): Outline {
  const cursor = new Cursor(footer);
  const kept: Uint8Array[] = [];
  const starts: number[][] = [];
  let keptTo = 0;
  cursor.eachItemOf(ROW_GROUPS, () => {
    const own: number[] = [];
    const [from, to] = cursor.eachItemOf(COLUMNS, () => {
      own.push(cursor.at);
      cursor.skipStruct();
    });
    kept.push(footer.subarray(keptTo, from), EMPTY_LIST);
    keptTo = to;
    starts.push(own);
  });
  return { rest: Buffer.concat([...kept, footer.subarray(keptTo)]), starts };
}

class Cursor {
  at = 0;

  constructor(private readonly bytes: Uint8Array) {}

  /** Passes a struct. `take` passes each item of its list with the number `wanted`. Returns where that list lay. */
  eachItemOf(wanted: number, take: () => void): [from: number, to: number] {
    let range: [number, number] | undefined;
    for (let field = 0, head = this.byte(); (head & 15) !== STOP; head = this.byte()) {
      field = head >> 4 === 0 ? this.varint() >> 1 : field + (head >> 4);
      const from = this.at;
      if (field !== wanted || (head & 15) !== LIST) this.skip(head & 15);
      else {
        for (let left = this.sizeOfList(this.byte()); left > 0; left--) take();
        range = [from, this.at];
      }
    }
    if (range === undefined) throw new Error("its footer lacks its row groups or their columns");
    return range;
  }

  skipStruct(): void {
    for (let head = this.byte(); (head & 15) !== STOP; head = this.byte()) {
      if (head >> 4 === 0) this.varint();
      this.skip(head & 15);
    }
  }

  private skip(type: number): void {
    if (type > BYTE && type <= I64) this.varint();
    else if (type === STRUCT) this.skipStruct();
    else if (type === LIST) {
      const head = this.byte();
      // A boolean is in its field's type, but takes a byte in a list.
      const item = Math.max(BYTE, head & 15);
      for (let left = this.sizeOfList(head); left > 0; left--) this.skip(item);
    } else if (type === BYTE) this.byte();
    else if (type === BINARY || type === DOUBLE) {
      const size = type === DOUBLE ? 8 : this.varint() >>> 0;
      this.at += size;
      if (this.at > this.bytes.length) throw new Error("its footer is cut short");
    } else if (type !== TRUE && type !== FALSE) throw new Error(`its footer has a value of the unknown type ${type}`);
  }

  private sizeOfList(head: number): number {
    return head >> 4 === 15 ? this.varint() : head >> 4;
  }

  /** Only the low 32 bits are right. */
  private varint(): number {
    let value = 0;
    for (let shift = 0; ; shift += 7) {
      const byte = this.byte();
      value |= (byte & 0x7f) << shift;
      if (byte < 0x80) return value;
    }
  }

  private byte(): number {
    if (this.at >= this.bytes.length) throw new Error("its footer is cut short");
    return this.bytes[this.at++];
  }
}
