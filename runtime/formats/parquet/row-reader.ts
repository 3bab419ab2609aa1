import type { Column } from "../../../dsl/columns.js";
import type { FieldTest, RowSchema } from "../format.js";
import { keyOriginOf, namedColumns, type RowSchemas } from "../shared/columns.js";
import type { Heading } from "../shared/fields/index.js";
import { Assembler, childrenFor, type Read, ROOT } from "./assemble.js";
import type { LeafReader } from "./leaf-reader.js";
import { layoutOf } from "./leaf-type.js";
import { type FileMetaData, type SchemaTree as FileNode, parquetSchema } from "./library.js";

export interface RowReader {
  /** The key's columns, unless the key is the row's number, and then the value's. */
  readonly columns: readonly Column[];
  readonly cells: readonly Read[];
  readonly leaves: readonly LeafReader[];
  /** For each column, its leaf, if that is in no list or struct. */
  readonly flatLeaves: readonly (LeafReader | undefined)[];
}

/** The index of a test's column, or -1 if the file does not supply it. */
export function placeOf({ field }: FieldTest, { columns }: RowReader): number {
  return columns.findLastIndex(({ name }) => name === field);
}

/** Reads nothing yet. Throws `UsageError` if the file's columns do not fit the schemas. */
export function rowReaderOf(path: string, footer: FileMetaData, options: object, schemas: RowSchemas): RowReader {
  const root = parquetSchema(footer);
  const origin = keyOriginOf(schemas, options);
  const hasKey = origin === "fields" || (origin === "either" && childrenFor(path, root, [{ name: "key" }])[0]);
  const columns = hasKey ? namedColumns(schemas, "from.parquet") : schemas.value.columns;
  const children = childrenFor(path, root, columns);
  const flatLeaves: (LeafReader | undefined)[] = columns.map(() => undefined);
  const rows = (hasKey ? [schemas.key, schemas.value] : [schemas.value]).map((schema) => {
    const assembler = new Assembler(path, footer, schema.tree);
    const cells = schema.columns.map((column, index): Read => {
      const child = children[columns.indexOf(column)] ?? (hasKey ? undefined : byPosition(root, schema, index));
      if (child === undefined && !column.mayBeEmpty) throw assembler.missing(root, column.name);
      if (child === undefined) return () => undefined;
      const read = assembler.field(child, ROOT, column.node);
      const isFlat = child.children.length === 0 && child.element.repetition_type !== "REPEATED";
      if (isFlat) flatLeaves[columns.indexOf(column)] = assembler.leaves.at(-1);
      return read;
    });
    return { cells, leaves: assembler.leaves };
  });
  return {
    columns,
    flatLeaves,
    cells: rows.flatMap(({ cells }) => cells),
    leaves: rows.flatMap(({ leaves }) => leaves),
  };
}

/** A tuple or a single value has no names, so it may stand for all of a file's columns. */
function byPosition({ children }: FileNode, { shape, columns }: RowSchema, index: number): FileNode | undefined {
  return shape !== "object" && children.length === columns.length ? children[index] : undefined;
}

export function headingsOf(footer: FileMetaData): Heading[] {
  return headingsWithin(parquetSchema(footer)) ?? [];
}

function headingsWithin(node: FileNode): Heading[] | undefined {
  const layout = layoutOf(node);
  if (layout.kind === "list") return headingsWithin(layout.item);
  if (layout.kind !== "struct") return undefined;
  return node.children.map((child) => ({ name: child.element.name, inner: headingsWithin(child) }));
}
