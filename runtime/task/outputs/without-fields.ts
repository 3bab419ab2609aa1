/** Hides the partition fields from a format, since a table keeps them in its folders' names. */
import type { CellWriter, Plain } from "../../codec/index.js";
import { IGNORED_CELLS, type WriteContext } from "../../formats/index.js";

type Encoding = WriteContext["value"];

/** Its `write` takes the whole value. */
export function withoutFields(schema: Encoding, names: readonly string[]): Encoding {
  const { tree, columns } = schema;
  const isKept = ({ name }: { readonly name: string }): boolean => !names.includes(name);
  if (tree.root.kind !== "object" || columns.every(isKept)) return schema;
  const cells = new KeptCells(columns.map(isKept));
  return {
    ...schema,
    whole: schema,
    tree: { ...tree, root: { ...tree.root, fields: tree.root.fields.filter(isKept) } },
    columns: columns.filter(isKept),
    write: (writer, value) => schema.write(cells.open(writer), value),
  };
}

class KeptCells implements CellWriter {
  private row = IGNORED_CELLS;
  private column = 0;

  constructor(private readonly kept: readonly boolean[]) {}

  open(row: CellWriter): this {
    this.row = row;
    this.column = 0;
    return this;
  }

  null(): void {
    if (this.keeps()) this.row.null();
  }

  missing(): void {
    if (this.keeps()) this.row.missing();
  }

  string(value: string): void {
    if (this.keeps()) this.row.string(value);
  }

  int(value: number): void {
    if (this.keeps()) this.row.int(value);
  }

  float(value: number): void {
    if (this.keeps()) this.row.float(value);
  }

  decimal(scaled: number, places: number): void {
    if (this.keeps()) this.row.decimal(scaled, places);
  }

  bigint(value: bigint): void {
    if (this.keeps()) this.row.bigint(value);
  }

  boolean(value: boolean): void {
    if (this.keeps()) this.row.boolean(value);
  }

  date(value: Date): void {
    if (this.keeps()) this.row.date(value);
  }

  bytes(value: Uint8Array): void {
    if (this.keeps()) this.row.bytes(value);
  }

  plain(value: Plain): void {
    if (this.keeps()) this.row.plain(value);
  }

  private keeps(): boolean {
    return this.kept[this.column++];
  }
}
