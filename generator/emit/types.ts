/** The TypeScript types of what generated code builds, so that the compiler checks that code. */
import { isOptional, resolveNode, type SchemaNode } from "../../dsl/schema-node.js";
import { typeText } from "../../dsl/type-text.js";
import { propertyName } from "../names.js";
import { aliasOf } from "../source-file.js";
import type { SchemaSite } from "./place.js";

/** zod tells a missing field from an undefined one, so it must get each as it was. */
export function mayBeAbsent(node: SchemaNode): boolean {
  return isOptional(node) || node.lenient !== undefined || node.kind === "unknown";
}

/** The items that a tuple must have: all but the optional ones at its end. */
export function leastItems(node: { readonly items: readonly SchemaNode[] }): number {
  return node.items.findLastIndex((item) => !isOptional(item)) + 1;
}

/** A node's type before zod's defaults and transforms. Anything but a scalar gets an alias, declared once. */
export function typeOf(given: SchemaNode, place: SchemaSite): string {
  const node = resolveNode(given, place.tree);
  const alias = (text: () => string) =>
    place.helpers.once(node, "Type", place.name, (name) => {
      place.helpers.types.push(aliasOf(name, text(), undefined, false));
    });
  switch (node.kind) {
    case "maybe":
      return `${partType(node.inner, place)}${node.nullable ? " | null" : ""}${node.optional ? " | undefined" : ""}`;
    case "object": {
      if (node.rest) return "Record<string, unknown>";
      const member = ({ name, node: field }: (typeof node.fields)[number]) =>
        `${propertyName(name)}${mayBeAbsent(field) ? "?" : ""}: ${partType(field, place.field(name))};`;
      return alias(() => (node.fields.length === 0 ? "object" : `{\n${node.fields.map(member).join("\n")}\n}`));
    }
    case "tuple":
      return alias(() => {
        const items = node.items.map((item, index) => partType(item, place.item(index)));
        const fixed = items.map((item, index) => (index < leastItems(node) ? item : `(${item})?`));
        return `[${[...fixed, ...(node.rest ? [`...Array<${partType(node.rest, place.item())}>`] : [])].join(", ")}]`;
      });
    case "array":
    case "set":
      return alias(() => `${node.kind === "set" ? "Set" : "Array"}<${partType(node.item, place.item())}>`);
    case "record":
      return alias(() => `{ [name: string]: ${partType(node.value, place.entryValue())} }`);
    case "map":
      return alias(() => `Map<${partType(node.key, place.entryKey())}, ${partType(node.value, place.entryValue())}>`);
    case "union":
      return alias(() => node.options.map((option, index) => partType(option, place.option(index))).join(" | "));
    case "enum":
      return node.values.length > 1 ? alias(() => typeText(node)) : typeText(node);
    default:
      return typeText(node);
  }
}

/** A lenient part is left to zod, and until then may hold anything. */
function partType(node: SchemaNode, place: SchemaSite): string {
  return node.lenient ? "unknown" : typeOf(node, place);
}
