import { unescape as unescapePath } from "node:querystring";
import type { FileMetaData, SchemaTree as FileNode } from "hyparquet";
import { parquetSchema } from "hyparquet/src/metadata.js";
import type { Column } from "../../../dsl/columns.js";
import type { RowSchema } from "../format.js";
import { keyOriginOf, namedColumns, type RowSchemas } from "../plain/index.js";
import { Assembler, findChild, type Read, ROOT } from "./assemble.js";
import type { LeafReader } from "./leaf-reader.js";

const NULL_PARTITION = "__HIVE_DEFAULT_PARTITION__";

export interface RowReader {
  /** The key's columns, unless the key is the row's number, and then the value's. */
  readonly columns: readonly Column[];
  readonly cells: readonly Read[];
  readonly leaves: readonly LeafReader[];
}

/** Reads nothing yet. Throws `UsageError` if the file's columns do not fit the schemas. */
export function rowReaderOf(path: string, footer: FileMetaData, options: object, schemas: RowSchemas): RowReader {
  const root = parquetSchema(footer);
  const origin = keyOriginOf(schemas, options);
  const hasKey = origin === "fields" || (origin === "either" && findChild(root, "key") !== undefined);
  const rows = (hasKey ? [schemas.key, schemas.value] : [schemas.value]).map((schema) => {
    const assembler = new Assembler(path, schema.tree);
    const cells = schema.columns.map(({ name, node, mayBeEmpty }, index): Read => {
      const column = findChild(root, name) ?? (hasKey ? undefined : byPosition(root, schema, index));
      if (column !== undefined) return assembler.field(column, ROOT, node);
      const partition = partitionOf(path, name);
      if (partition === undefined && !mayBeEmpty) throw assembler.missing(root, name);
      return () => partition;
    });
    return { cells, leaves: assembler.leaves };
  });
  return {
    columns: hasKey ? namedColumns(schemas, "from.parquet") : schemas.value.columns,
    cells: rows.flatMap(({ cells }) => cells),
    leaves: rows.flatMap(({ leaves }) => leaves),
  };
}

/** A tuple or a single value has no names, so it may stand for all of a file's columns. */
function byPosition({ children }: FileNode, { shape, columns }: RowSchema, index: number): FileNode | undefined {
  return shape !== "object" && children.length === columns.length ? children[index] : undefined;
}

/** As a column's, a folder's name may differ in letter case. */
function partitionOf(path: string, name: string): string | null | undefined {
  const partitions = partitionsOf(path);
  if (partitions.has(name)) return partitions.get(name);
  return [...partitions].findLast(([other]) => other.toLowerCase() === name.toLowerCase())?.[1];
}

/** Spark, Hive and DuckDB keep the columns that they partition by in folder names, such as `year=2026`. */
export function partitionsOf(path: string): Map<string, string | null> {
  const folders = path.split("/").slice(0, -1);
  const pairs = folders.map((folder) => /^([^=]+)=(.*)$/s.exec(folder)).filter((pair) => pair !== null);
  return new Map(
    pairs.map(([, name, text]) => [unescapePath(name), text === NULL_PARTITION ? null : unescapePath(text)]),
  );
}
