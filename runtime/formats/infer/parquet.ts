import { partitionsOf } from "../fields/index.js";
import type { StoredFile } from "../files/index.js";
import { readFooter } from "../parquet/footer.js";
import { layoutOf, leafTypeOf } from "../parquet/leaf-type.js";
import { parquetSchema, type SchemaTree } from "../parquet/library.js";
import { type Entry, literalOf, objectSchemaOf } from "./source-text.js";

/** Up to this many digits, a number keeps a decimal's value apart from every other. */
const NUMBER_DIGITS = 15;
const SCALAR_VARIANT = "z.union([z.string(), z.number(), z.boolean()])";

export async function draftParquetInput(file: StoredFile): Promise<string> {
  const footer = await readFooter(file);
  const fields = fieldsOf(parquetSchema(footer));
  const partitions = [...partitionsOf(file.path).keys()].filter((name) => !fields.some(([field]) => field === name));
  const value = objectSchemaOf([...fields, ...partitions.map((name): Entry => [name, "z.string()"])]);
  return `from.parquet(${literalOf([["value", value]])})`;
}

function fieldsOf({ children }: SchemaTree): Entry[] {
  return children.map((child) => [child.element.name, fieldSource(child)]);
}

function fieldSource(node: SchemaTree): string {
  const content = contentSource(node);
  const { repetition_type: repetition } = node.element;
  if (repetition === "REPEATED") return `z.array(${content})`;
  return repetition === "OPTIONAL" ? `${content}.nullable()` : content;
}

function contentSource(node: SchemaTree): string {
  const layout = layoutOf(node);
  switch (layout.kind) {
    case "leaf":
      return leafSource(node);
    case "struct":
      return objectSchemaOf(fieldsOf(node));
    case "variant":
      return SCALAR_VARIANT;
    case "list":
      return `z.array(${layout.item === layout.repeated ? contentSource(layout.item) : fieldSource(layout.item)})`;
    case "map": {
      const [key, value] = layout.repeated.children.map(fieldSource);
      return `z.${key === "z.string()" ? "record" : "map"}(${key}, ${value})`;
    }
  }
}

function leafSource({ element }: SchemaTree): string {
  const type = leafTypeOf(element);
  switch (type.kind) {
    case "boolean":
      return "z.boolean()";
    case "integer":
      if (element.type === "INT32") return "z.int()";
      return type.unsigned ? "z.uint64()" : "z.int64()";
    case "float":
    case "float16":
      return "z.number()";
    case "decimal":
      if (element.precision !== undefined && element.precision <= NUMBER_DIGITS) return "z.number()";
      return type.scale === 0 ? "z.bigint()" : "z.string()";
    case "date":
    case "timestamp":
      return "z.date()";
    case "bytes":
      return "z.instanceof(Uint8Array)";
    default:
      return "z.string()";
  }
}
