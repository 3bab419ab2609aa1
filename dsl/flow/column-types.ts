/** Derives the schemas of a flow's columns from one another. */

import * as z from "zod";
import { columnOf } from "../columns.js";
import { textOf } from "../combine-nodes.js";
import { decimal } from "../decimal.js";
import { readSchema } from "../read-schema.js";
import { placesOf, type SchemaNode } from "../schema-node.js";
import { outputSideOf } from "../zod-versions.js";
import type { FlowColumn } from "./graph.js";

/** A column's type without its null. */
export function innerOf({ tree: { root } }: FlowColumn): SchemaNode {
  return root.kind === "maybe" ? root.inner : root;
}

export function mayBeNull({ tree: { root } }: FlowColumn): boolean {
  return root.kind === "maybe" || root.kind === "null";
}

/** How a column holds numbers, if it does. A wide decimal is a string. */
export function numberKindOf(column: FlowColumn): "int" | "decimal" | "float" | "bigint" | "wide" | undefined {
  const node = innerOf(column);
  if (placesOf(node) !== undefined) return node.kind === "float" ? "decimal" : "wide";
  const { type } = columnOf(node, "");
  return type === "int" || type === "float" || type === "bigint" ? type : undefined;
}

export function placesIn(column: FlowColumn): number {
  return placesOf(innerOf(column)) ?? 0;
}

/** The schema of what comes out of `schema`, which can be checked again without changing. */
export function resultSchema(schema: z.ZodType): z.ZodType {
  return readSchema(schema, "").rewrites ? outputSideOf(schema) : schema;
}

export function withoutNull(schema: z.ZodType): z.ZodType {
  const { def } = (schema as z.ZodNullable<z.ZodType> | z.ZodOptional<z.ZodType>)._zod;
  return ["nullable", "optional", "readonly"].includes(def.type) ? withoutNull(def.innerType) : schema;
}

/** A schema, without null, that holds the values of both columns. Undefined if they are of unlike types. */
export function commonSchema(left: FlowColumn, right: FlowColumn): z.ZodType | undefined {
  if (textOf(innerOf(left)) === textOf(innerOf(right))) {
    const hasRules = left.schema !== right.schema && left.tree.needsZod;
    return hasRules
      ? (schemaOfNode(innerOf(left)) ?? z.union([withoutNull(left.schema), withoutNull(right.schema)]))
      : withoutNull(left.schema);
  }
  const kinds = new Set([left, right].map(numberKindOf));
  const places = Math.max(placesIn(left), placesIn(right));
  const areAll = (...wanted: unknown[]): boolean => [...kinds].every((kind) => wanted.includes(kind));
  if (areAll("int")) return z.int();
  if (areAll("int", "decimal")) return decimal(places);
  if (areAll("int", "decimal", "float")) return z.number();
  if (areAll("int", "bigint")) return z.bigint();
  if (areAll("wide")) return decimal(places, { as: "string" });
  const types = new Set([left, right].map((column) => columnOf(innerOf(column), "").type));
  if (types.size === 1 && areAll(undefined))
    return types.has("string") ? z.string() : types.has("boolean") ? z.boolean() : undefined;
  return undefined;
}

/** The type in which a join compares two keys. Numbers that no one schema holds exactly are compared as text. */
export function joinKeySchema(left: FlowColumn, right: FlowColumn): z.ZodType | undefined {
  const kinds = [left, right].map(numberKindOf);
  if (kinds.includes(undefined) || (kinds[0] === kinds[1] && placesIn(left) === placesIn(right)))
    return commonSchema(left, right);
  return kinds.includes("bigint") || kinds.includes("wide") ? z.string() : z.number();
}

/** A scalar's schema without the user's own checks. */
function schemaOfNode(node: SchemaNode): z.ZodType | undefined {
  const places = placesOf(node);
  if (places !== undefined) return node.kind === "float" ? decimal(places) : decimal(places, { as: "string" });
  if (node.kind === "string") return node.day ? z.iso.date() : z.string();
  if (node.kind === "float" && node.infinite) return undefined;
  const makers: Partial<Record<SchemaNode["kind"], () => z.ZodType>> = {
    int: z.int,
    float: z.number,
    bigint: z.bigint,
    date: z.date,
  };
  return makers[node.kind]?.();
}
