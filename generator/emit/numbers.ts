/** Code that keeps a value made of numbers in a combiner's slots. */

import type { SchemaNode } from "../../dsl/schema-node.js";
import { fieldOf } from "../names.js";
import { isDecimal, scaled, unscaled } from "./decimals.js";
import type { SchemaSite } from "./place.js";
import { buildObject, checked, listOf, type NodeOf, opened } from "./shapes.js";
import { typeOf } from "./types.js";

/** The members of a `NumberCodec`. */
export interface NumberCode {
  readonly width: number;
  readonly store: string[];
  readonly load: string[];
}

function isNumber(node: SchemaNode): node is NodeOf<"int" | "float"> {
  return node.kind === "int" || node.kind === "float";
}

function slot(index: number): string {
  return index === 0 ? "slots[at]" : `slots[at + ${index}]`;
}

/** A decimal's slot holds its scaled integer, so that no error builds up in a sum. */
function store(node: NodeOf<"int" | "float">, index: number, value: string, place: SchemaSite): string {
  return `${slot(index)} = ${isDecimal(node) ? scaled(node, value, place) : checked(node, value, place)};`;
}

/** The cast is for projects that set `noUncheckedIndexedAccess`. */
function load(node: SchemaNode, index: number): string {
  const stored = `${slot(index)} as number`;
  return isDecimal(node) ? unscaled(node, stored) : stored;
}

/** Undefined unless the value is a number, or an object or tuple of nothing else. */
export function numberCode(value: string, place: SchemaSite): NumberCode | undefined {
  const { root } = place.tree;
  if (isNumber(root)) return { width: 1, store: [store(root, 0, value, place)], load: [`return ${load(root, 0)};`] };
  if (root.kind !== "object" && (root.kind !== "tuple" || root.rest)) return undefined;
  const parts =
    root.kind === "object"
      ? root.fields.map(({ name, node }) => ({ node, value: fieldOf("parts", name), place: place.field(name) }))
      : root.items.map((node, index) => ({ node, value: `parts[${index}]`, place: place.item(index) }));
  const stores = parts.flatMap(({ node, value, place }, index) =>
    isNumber(node) ? [store(node, index, value, place)] : [],
  );
  if (stores.length === 0 || stores.length < parts.length) return undefined;
  const loaded =
    root.kind === "object"
      ? buildObject(
          root.fields.map((field, index) => ({ ...field, value: load(field.node, index) })),
          typeOf(root, place),
        ).result
      : listOf(
          parts.map(({ node }, index) => load(node, index)),
          "[]",
        );
  return { width: parts.length, store: [opened(root, "parts", value, place), ...stores], load: [`return ${loaded};`] };
}
