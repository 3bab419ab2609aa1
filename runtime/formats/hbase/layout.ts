/** Where a schema's fields lie in a table. */
import type { HbaseOutputOptions } from "../../../dsl/formats/hbase.js";
import { UsageError, withRetries } from "../../base/index.js";
import type { RowSchemas } from "../shared/columns.js";
import { type CellCodec, cellCodecOf, encodeText } from "./cells.js";
import type { Gateway } from "./gateway.js";

/** The row key's codec, then one for each field of the value. */
export function codecsOf(options: HbaseOutputOptions, { key, value }: RowSchemas): CellCodec[] {
  const { asText = false, columns = {} } = options;
  if (key.columns.length !== 1 || key.columns[0].mayBeEmpty || key.columns[0].type === "plain") {
    throw new UsageError("An HBase row key is one value that is never null: text, a number, a date or bytes.");
  }
  if (value.columns.length === 0) throw new UsageError("The value of an HBase input or output needs a field.");
  const fields = [...key.columns, ...value.columns];
  const named = [...Object.keys(columns), ...(typeof asText === "boolean" ? [] : asText)];
  const stray = named.find((name) => !fields.some((field) => field.name === name));
  if (stray !== undefined) throw new UsageError(`"columns" or "asText" names "${stray}", which is not a field.`);
  return fields.map((field) => cellCodecOf(field, typeof asText === "boolean" ? asText : asText.includes(field.name)));
}

/** Each field's `family:qualifier` in base64, once the table is known to have those families. */
export async function resolveColumnNames(
  gateway: Gateway,
  options: HbaseOutputOptions,
  schemas: RowSchemas,
): Promise<string[]> {
  codecsOf(options, schemas);
  const reply = await withRetries(() => gateway.send("GET", "schema"));
  const families =
    gateway.json<{ ColumnSchema?: { name: string }[] }>(reply).ColumnSchema?.map(({ name }) => name) ?? [];
  const { family = families.length === 1 ? families[0] : undefined, columns = {} } = options;
  const known = `${gateway.label} has the column families ${families.map((name) => `"${name}"`).join(", ")}`;

  const names = schemas.value.columns.map(({ name }) => {
    const declared = Object.hasOwn(columns, name) ? columns[name] : name;
    if (!declared.includes(":") && family === undefined) {
      throw new UsageError(`${known}. Say which holds field "${name}", with "family" or "columns".`);
    }
    const column = declared.includes(":") ? declared : `${family}:${declared}`;
    const [wanted] = column.split(":");
    if (!families.includes(wanted)) throw new UsageError(`${known}, and no "${wanted}" for field "${name}".`);
    return column;
  });
  const repeated = names.find((name, index) => names.indexOf(name) !== index);
  if (repeated !== undefined) throw new UsageError(`Two fields are stored in the HBase column "${repeated}".`);
  return names.map(encodeText);
}
