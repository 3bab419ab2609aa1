/** Matches schemas with the classes in a header, and says what is wrong when they disagree. */

import * as z from "zod";
import { writableMarks } from "../../../dsl/formats/writable.js";
import { readSchema } from "../../../dsl/read-schema.js";
import { UsageError } from "../../base/index.js";
import type { RowSchema } from "../format.js";
import { schemaSource } from "../infer/source-text.js";
import { classNameOf, type Layout, layoutOf, standardLayout } from "./layout.js";

export type Side = "key" | "value";

const INTEGERS = ["byte", "short", "int", "long", "vint", "vlong"];
/** A plain number schema reads every class that it can hold; each value is checked as it is read. */
const READS: Readonly<Partial<Record<Layout["kind"], readonly string[]>>> = {
  int: INTEGERS,
  long: INTEGERS,
  float: ["float"],
  double: [...INTEGERS, "float", "double"],
};

/** The layout of one side of `file`, whose header names `className`. `declared` is `layoutOf` its schema. */
export function layoutToRead(file: string, side: Side, className: string, schema: RowSchema, declared: Layout): Layout {
  const standard = standardLayout(className);
  if (classNameOf(declared) === className || (standard?.kind === declared.kind && !declared.className)) {
    requireComplete(declared, "read");
    return declared;
  }
  const exact = declared.className !== undefined || writableMarks.has(schema.zod);
  if (standard && !exact && READS[declared.kind]?.includes(standard.kind)) return standard;
  const fitting = schemaFor(className);
  const expected = classNameOf(declared) ?? `no Writable class (its kind is ${schema.tree.root.kind})`;
  throw new UsageError(
    `${file} holds ${side}s of class ${className}, but the job's ${side} schema stands for ${expected}. ` +
      `Declare the ${side} as ${fitting ? schemaSource(readSchema(fitting, side).root) : `writable("${className}", { ...its fields })`}, ` +
      `or read the file with as: "bytes".`,
  );
}

export function layoutToWrite(side: Side, schema: RowSchema): { layout: Layout; className: string } {
  const layout = layoutOf(schema.zod, side);
  requireComplete(layout, "write");
  return { layout, className: requireClass(layout, side) };
}

/** A schema for a standard class. */
export function schemaFor(className: string): z.ZodType | undefined {
  const kind = standardLayout(className)?.kind;
  if (kind === undefined) return undefined;
  if (kind === "long" || kind === "vlong") return z.int64();
  if (INTEGERS.includes(kind)) return z.int32();
  const schemas: Partial<Record<Layout["kind"], z.ZodType>> = {
    text: z.string(),
    float: z.float32(),
    double: z.number(),
    boolean: z.boolean(),
    bytes: z.instanceof(Uint8Array),
    null: z.null(),
    map: z.record(z.string(), z.string()),
  };
  return schemas[kind];
}

/** For `as`, which gives or takes one cell a side. */
export function requireCell(side: Side, { shape, columns }: RowSchema, as: "text" | "bytes"): void {
  if (shape === "single" && columns[0].type === (as === "text" ? "string" : "bytes")) return;
  const schema = as === "text" ? "z.string()" : "z.instanceof(Uint8Array)";
  throw new UsageError(`With as: "${as}", a SequenceFile's ${side} is ${schema}. Leave out its schema, or "as".`);
}

function requireComplete(layout: Layout, use: "read" | "write"): void {
  if (layout.kind === "none") {
    throw new UsageError(
      `A SequenceFile cannot hold ${layout.path}: a Writable is never null, missing, a union or recursive. ` +
        "Use one of w's types there, or another format, such as JSON lines or Parquet.",
    );
  }
  if (layout.kind === "array") requireComplete(layout.item, use);
  if ("parts" in layout) for (const part of layout.parts) requireComplete(part, use);
  if (layout.kind !== "map" || use === "read") return;
  for (const entry of [layout.key, layout.value]) {
    requireComplete(entry, use);
    requireClass(entry, "map entry");
  }
}

function requireClass(layout: Layout, what: string): string {
  const className = classNameOf(layout);
  if (className !== undefined) return className;
  throw new UsageError(
    `A SequenceFile names the Java class of what it holds, and this ${what}'s schema has none. ` +
      `Declare it as writable("com.example.Name", schema or fields), or use JSON lines or Parquet.`,
  );
}
