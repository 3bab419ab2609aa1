import { unescape as unescapePath } from "node:querystring";
import { type FileMetaData, type SchemaTree as FileNode, parquetSchema } from "hyparquet";
import type { Column } from "../../../dsl/columns.js";
import type { RowSchema } from "../format.js";
import { Assembler, type Read, ROOT } from "./assemble.js";
import type { LeafReader } from "./leaf-reader.js";

const NULL_PARTITION = "__HIVE_DEFAULT_PARTITION__";

export interface RowReader {
  /** One for each declared column. */
  readonly cells: readonly Read[];
  readonly leaves: readonly LeafReader[];
}

/** Reads nothing yet. Throws `UsageError` if the file's columns do not fit the schema. */
export function rowReaderOf(path: string, footer: FileMetaData, schema: RowSchema): RowReader {
  const root = parquetSchema(footer);
  const assembler = new Assembler(path, schema.tree);
  const cellOf = ({ name, node, mayBeEmpty }: Column, index: number): Read => {
    const column = assembler.findChild(root, name) ?? byPosition(root, schema, index);
    if (column !== undefined) return assembler.field(column, ROOT, node);
    const partition = partitionsOf(path).get(name);
    if (partition === undefined && !mayBeEmpty) throw assembler.missing(root, name);
    return () => partition;
  };
  return { cells: schema.columns.map(cellOf), leaves: assembler.leaves };
}

/** A tuple or a single value has no names, so it may stand for all of a file's columns. */
function byPosition({ children }: FileNode, { shape, columns }: RowSchema, index: number): FileNode | undefined {
  return shape !== "object" && children.length === columns.length ? children[index] : undefined;
}

/** Spark, Hive and DuckDB keep the columns that they partition by in folder names, such as `year=2026`. */
export function partitionsOf(path: string): Map<string, string | null> {
  const folders = path.split("/").slice(0, -1);
  const pairs = folders.map((folder) => /^([^=]+)=(.*)$/s.exec(folder)).filter((pair) => pair !== null);
  return new Map(
    pairs.map(([, name, text]) => [unescapePath(name), text === NULL_PARTITION ? null : unescapePath(text)]),
  );
}
