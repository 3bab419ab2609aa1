import { placesOf, type SchemaNode } from "./schema-node.js";

/** The cursor method that carries a column. `plain` covers everything nested or of mixed type. */
export type CellType = "string" | "int" | "float" | "bigint" | "boolean" | "date" | "bytes" | "null" | "plain";

export interface Column {
  readonly name: string;
  readonly type: CellType;
  /** The cell may be null or missing. */
  readonly mayBeEmpty: boolean;
  /** Its schema has null among its values. */
  readonly nullable: boolean;
  /** The column's schema without its `maybe`. */
  readonly node: SchemaNode;
  /** True if a `.catch()` takes the place of a cell that does not fit. The cursor must then go on to the next cell. */
  readonly catches?: boolean;
  /** True if a flow has no use for it, so that its cells are skipped. */
  readonly isUnused?: boolean;
}

/** How a value lies in a row: as named cells, as cells by position, as one cell, or (for `z.null()`) as none. */
export type RowShape = "object" | "tuple" | "single" | "none";

export function rowShapeOf(node: SchemaNode): RowShape {
  if (node.kind === "null") return "none";
  if (node.kind === "object") return "object";
  return node.kind === "tuple" && node.rest === undefined ? "tuple" : "single";
}

/** The cells of a value, in the order in which generated code reads and writes them. `name` labels unnamed cells. */
export function columnsOf(node: SchemaNode, name: string): Column[] {
  if (node.kind === "null") return [];
  if (node.kind === "object") return node.fields.map((field) => columnOf(field.node, field.name));
  if (node.kind === "tuple" && node.rest === undefined) {
    return node.items.map((item, index) => columnOf(item, `${name}${index + 1}`));
  }
  return [columnOf(node, name)];
}

export function columnOf(node: SchemaNode, name: string): Column {
  const inner = node.kind === "maybe" ? node.inner : node;
  const nullable = node.kind === "maybe" ? node.nullable : node.kind === "null";
  const mayBeEmpty = node.kind === "maybe" || node.kind === "null";
  return {
    name,
    type: cellTypeOf(inner),
    mayBeEmpty,
    nullable,
    node: inner,
    ...(node.lenient === "catch" && { catches: true }),
  };
}

/** Whether any string is a value of the column. */
export function isText({ node }: Column): boolean {
  return node.kind === "string" && !node.day && node.places === undefined;
}

export function isNumeric({ type, node }: Column): boolean {
  return type === "float" || type === "int" || type === "bigint" || placesOf(node) !== undefined;
}

/** Whether every character of a cell counts, so that no word or blank stands for null. */
export function isVerbatim({ type, node }: Column): boolean {
  return (type === "string" && placesOf(node) === undefined) || type === "bytes";
}

function cellTypeOf(node: SchemaNode): CellType {
  switch (node.kind) {
    case "string":
    case "int":
    case "float":
    case "bigint":
    case "boolean":
    case "date":
    case "bytes":
    case "null":
      return node.kind;
    case "enum": {
      if (node.values.every((value) => typeof value === "number")) {
        return node.values.every(Number.isSafeInteger) ? "int" : "float";
      }
      const [type = "plain", other] = new Set(node.values.map((value) => typeof value as CellType));
      return other === undefined ? type : "plain";
    }
    default:
      return "plain";
  }
}
