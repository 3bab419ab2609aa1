import type { SchemaElement, SchemaTree, TimeUnit } from "./library.js";

/** What a column's annotations, old or new, say that it holds. */
export type LeafType =
  | { readonly kind: "boolean" | "float" | "float16" | "text" | "json" | "bytes" | "uuid" | "date" | "null" }
  | { readonly kind: "integer"; readonly unsigned: boolean }
  | { readonly kind: "decimal"; readonly scale: number }
  | { readonly kind: "timestamp" | "time"; readonly unit: TimeUnit };

export function leafTypeOf({ type, converted_type: old, logical_type: logical, scale }: SchemaElement): LeafType {
  if (logical?.type === "TIMESTAMP") return { kind: "timestamp", unit: logical.unit };
  if (logical?.type === "TIME") return { kind: "time", unit: logical.unit };
  if (logical?.type === "DECIMAL") return { kind: "decimal", scale: logical.scale };
  if (logical?.type === "INTEGER") return { kind: "integer", unsigned: !logical.isSigned };
  const annotation = logical?.type ?? old;
  switch (annotation) {
    case "STRING":
    case "UTF8":
    case "ENUM":
      return { kind: "text" };
    case "JSON":
      return { kind: "json" };
    case "UUID":
      return { kind: "uuid" };
    case "DATE":
      return { kind: "date" };
    case "NULL":
      return { kind: "null" };
    case "FLOAT16":
      return { kind: "float16" };
    case "DECIMAL":
      return { kind: "decimal", scale: scale ?? 0 };
    case "TIMESTAMP_MILLIS":
    case "TIMESTAMP_MICROS":
      return { kind: "timestamp", unit: annotation.endsWith("MILLIS") ? "MILLIS" : "MICROS" };
    case "TIME_MILLIS":
    case "TIME_MICROS":
      return { kind: "time", unit: annotation.endsWith("MILLIS") ? "MILLIS" : "MICROS" };
  }
  if (type === "INT96") return { kind: "timestamp", unit: "NANOS" };
  if (type === "INT32" || type === "INT64") return { kind: "integer", unsigned: old?.startsWith("UINT") ?? false };
  if (type === "FLOAT" || type === "DOUBLE") return { kind: "float" };
  return { kind: type === "BOOLEAN" ? "boolean" : "bytes" };
}

/** What a node holds, apart from being optional or repeated. */
export type Layout =
  | { readonly kind: "leaf" | "struct" | "variant" }
  /** `item` is `repeated` itself in lists of the older, two-level kind. */
  | { readonly kind: "list"; readonly repeated: SchemaTree; readonly item: SchemaTree }
  | { readonly kind: "map"; readonly repeated: SchemaTree };

export function layoutOf({ element, children }: SchemaTree): Layout {
  if (children.length === 0) return { kind: "leaf" };
  const annotation = element.logical_type?.type ?? element.converted_type;
  if (annotation === "VARIANT") return { kind: "variant" };
  const [repeated] = children;
  if (children.length > 1 || repeated.element.repetition_type !== "REPEATED") return { kind: "struct" };
  if ((annotation === "MAP" || annotation === "MAP_KEY_VALUE") && repeated.children.length === 2) {
    return { kind: "map", repeated };
  }
  if (annotation !== "LIST") return { kind: "struct" };
  const isItem = repeated.children.length !== 1 || ["array", `${element.name}_tuple`].includes(repeated.element.name);
  return { kind: "list", repeated, item: isItem ? repeated : repeated.children[0] };
}
