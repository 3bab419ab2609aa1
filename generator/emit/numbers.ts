/** Code that keeps a value made of numbers in a combiner's slots. */

import type { SchemaNode } from "../../dsl/schema-node.js";
import { fieldOf } from "../names.js";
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

/** The cast is for projects that set `noUncheckedIndexedAccess`. */
function load(index: number): string {
  return `${slot(index)} as number`;
}

/** Undefined unless the value is a number, or an object or tuple of nothing else. */
export function numberCode(value: string, place: SchemaSite): NumberCode | undefined {
  const { root } = place.tree;
  if (isNumber(root))
    return { width: 1, store: [`${slot(0)} = ${checked(root, value, place)};`], load: [`return ${load(0)};`] };
  if (root.kind !== "object" && (root.kind !== "tuple" || root.rest)) return undefined;
  const parts =
    root.kind === "object"
      ? root.fields.map(({ name, node }) => ({ node, value: fieldOf("parts", name), place: place.field(name) }))
      : root.items.map((node, index) => ({ node, value: `parts[${index}]`, place: place.item(index) }));
  const stores = parts.flatMap(({ node, value, place }, index) =>
    isNumber(node) ? [`${slot(index)} = ${checked(node, value, place)};`] : [],
  );
  if (stores.length === 0 || stores.length < parts.length) return undefined;
  const loaded =
    root.kind === "object"
      ? buildObject(
          root.fields.map((field, index) => ({ ...field, value: load(index) })),
          typeOf(root, place),
        ).result
      : listOf(
          parts.map((_, index) => load(index)),
          "[]",
        );
  return { width: parts.length, store: [opened(root, "parts", value, place), ...stores], load: [`return ${loaded};`] };
}
