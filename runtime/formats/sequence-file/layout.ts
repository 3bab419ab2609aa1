/** How a value lies in bytes, as a schema declares it or as a standard class's name implies it. */
import * as z from "zod";
import { columnOf } from "../../../dsl/columns.js";
import { type WritableScalar, writableMarks } from "../../../dsl/formats/writable.js";
import { readSchema } from "../../../dsl/read-schema.js";
import type { SchemaNode } from "../../../dsl/schema-node.js";

export type Layout = { readonly className?: string } & (
  | { readonly kind: WritableScalar }
  /** Milliseconds since 1970, as a `long`. */
  | { readonly kind: "date" }
  | { readonly kind: "array"; readonly item: Layout }
  | { readonly kind: "tuple"; readonly parts: readonly Layout[] }
  | { readonly kind: "object"; readonly parts: readonly Layout[]; readonly names: readonly string[] }
  /** Each entry names its classes, so `key` and `value` matter to a reader only for classes that are not standard. */
  | { readonly kind: "map"; readonly key: Layout; readonly value: Layout; readonly asObject: boolean }
  /** A schema that no Writable matches. */
  | { readonly kind: "none"; readonly path: string }
);

export const HADOOP_IO = "org.apache.hadoop.io.";

const CLASS_NAMES: Readonly<Partial<Record<Layout["kind"], string>>> = {
  text: "Text",
  byte: "ByteWritable",
  short: "ShortWritable",
  int: "IntWritable",
  long: "LongWritable",
  vint: "VIntWritable",
  vlong: "VLongWritable",
  float: "FloatWritable",
  double: "DoubleWritable",
  boolean: "BooleanWritable",
  bytes: "BytesWritable",
  null: "NullWritable",
  map: "MapWritable",
};

const NO_LAYOUT: Layout = { kind: "none", path: "" };
const ANY_MAP: Layout = { kind: "map", key: NO_LAYOUT, value: NO_LAYOUT, asObject: false };
const STANDARD = new Map<string, Layout>([
  ...Object.entries(CLASS_NAMES).map(([kind, name]) => [HADOOP_IO + name, { kind } as Layout] as const),
  [`${HADOOP_IO}MapWritable`, ANY_MAP],
  [`${HADOOP_IO}SortedMapWritable`, ANY_MAP],
  ["org.apache.hadoop.hbase.io.ImmutableBytesWritable", { kind: "bytes" }],
]);

/** The ids that `AbstractMapWritable` gives to classes without naming them, from -127 upwards. */
export const FIRST_MAP_CLASS_ID = -127;
export const MAP_CLASSES: readonly string[] = [
  "ArrayWritable",
  "BooleanWritable",
  "BytesWritable",
  "FloatWritable",
  "IntWritable",
  "LongWritable",
  "MapWritable",
  "MD5Hash",
  "NullWritable",
  "ObjectWritable",
  "SortedMapWritable",
  "Text",
  "TwoDArrayWritable",
  "VIntWritable",
  "VLongWritable",
].map((name) => HADOOP_IO + name);

export function standardLayout(className: string): Layout | undefined {
  return STANDARD.get(className);
}

/** Undefined for a layout that can only be a field of another. */
export function classNameOf({ className, kind }: Layout): string | undefined {
  const standard = CLASS_NAMES[kind === "date" ? "long" : kind];
  return className ?? (standard && HADOOP_IO + standard);
}

/** `within` holds the schemas above this one: a Writable cannot hold itself. */
export function layoutOf(schema: z.ZodType, path: string, within: readonly z.ZodType[] = []): Layout {
  if (within.includes(schema)) return { kind: "none", path };
  const inner = (child: unknown, step: string): Layout =>
    layoutOf(child as z.ZodType, path + step, [...within, schema]);
  const { scalar, className } = writableMarks.get(schema) ?? {};
  const layout = scalar ? { kind: scalar } : unmarkedLayout(schema, path, inner);
  return className === undefined ? layout : { ...layout, className };
}

function unmarkedLayout(schema: z.ZodType, path: string, inner: (child: unknown, step: string) => Layout): Layout {
  if (schema instanceof z.ZodPipe) return inner(schema.in, "");
  if (schema instanceof z.ZodReadonly || schema instanceof z.ZodLazy) return inner(schema.unwrap(), "");
  if (schema instanceof z.ZodArray) return { kind: "array", item: inner(schema.element, "[]") };
  if (schema instanceof z.ZodSet) return { kind: "array", item: inner(schema.def.valueType, "[]") };
  if (schema instanceof z.ZodTuple && !schema.def.rest) {
    return { kind: "tuple", parts: schema.def.items.map((item, index) => inner(item, `[${index}]`)) };
  }
  if (schema instanceof z.ZodObject) {
    const names = Object.keys(schema.shape);
    return { kind: "object", names, parts: names.map((name) => inner(schema.shape[name], `.${name}`)) };
  }
  if (schema instanceof z.ZodMap || schema instanceof z.ZodRecord) {
    const key = inner(schema.keyType, "{key}");
    const asObject = schema instanceof z.ZodRecord || key.kind === "text";
    return { kind: "map", key, value: inner(schema.valueType, "{}"), asObject };
  }
  const kind = scalarOf(readSchema(schema, path).root);
  return kind ? { kind } : { kind: "none", path };
}

function scalarOf(node: SchemaNode): WritableScalar | "date" | undefined {
  if (node.kind === "maybe") return undefined;
  if (node.kind === "int" && node.format === "int32") return "int";
  if (node.kind === "float" && node.format === "float32") return "float";
  const { type } = columnOf(node, "");
  if (type === "int" || type === "bigint") return "long";
  if (type === "float") return "double";
  if (type === "string") return "text";
  return type === "plain" ? undefined : type;
}
