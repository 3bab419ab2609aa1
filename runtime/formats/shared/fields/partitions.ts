/** Spark, Hive and DuckDB keep the columns that they partition by in folder names, such as `year=2026`. */

import { type Column, isVerbatim } from "../../../../dsl/columns.js";
import { partitionsOf } from "../../../base/index.js";
import { matchNames } from "../../../codec/index.js";
import type { RowSchema } from "../../format.js";
import { mayBePosition, type RowSchemas } from "../columns.js";
import { isEmptyText, valueFromText } from "../text-cells/from-text.js";
import type { Spelling } from "../text-cells/spelling.js";
import { namesOf } from "./sightings.js";

/** The text of each field that a file's folders supply, or null. */
export type FolderFields = ReadonlyMap<Column, string | null>;

/** The columns that are known by their names. A key that is a record's position is none. */
export function namedFieldsOf({ key, value }: RowSchemas): Column[] {
  const keyIsNamed = key.shape === "object" || (key.shape === "single" && !mayBePosition(key));
  return [...(keyIsNamed ? key.columns : []), ...(value.shape === "object" ? value.columns : [])];
}

export function folderFieldsOf(schemas: RowSchemas, path: string): FolderFields {
  const innermostFirst = [...partitionsOf(path)].reverse();
  const columns = innermostFirst.length === 0 ? [] : namedFieldsOf(schemas);
  const folderNames = innermostFirst.map(([name]) => name);
  const { places } = matchNames(namesOf(columns), folderNames);
  return new Map(columns.flatMap((column, at) => (places[at] < 0 ? [] : [[column, innermostFirst[places[at]][1]]])));
}

/** For checking a file at submit: the schemas with only the columns that the file itself must have. */
export function withoutFolderFields<Schemas extends RowSchemas>(schemas: Schemas, path: string): Schemas {
  const fields = folderFieldsOf(schemas, path);
  if (fields.size === 0) return schemas;
  return { ...schemas, key: withoutColumns(schemas.key, fields), value: withoutColumns(schemas.value, fields) };
}

export function withoutColumns<Schema extends RowSchema>(schema: Schema, fields: FolderFields): Schema {
  const columns = schema.columns.filter((column) => !fields.has(column));
  return { ...schema, columns, shape: schema.shape === "single" && columns.length === 0 ? "none" : schema.shape };
}

/** A folder's text becomes a value as a cell's does. Throws `BadRecordError` if it does not fit. */
export function partitionValue(text: string | null, column: Column, spelling: Spelling): unknown {
  return text === null || (column.mayBeEmpty && !isVerbatim(column) && isEmptyText(text, column))
    ? null
    : valueFromText(text, column, spelling);
}

/** Programs write folders' names, so a decimal comma in the files does not bear on them. */
export function folderSpellingOf(options: Spelling | undefined): Spelling {
  return { dateOrder: options?.dateOrder };
}
