/** Source text for a value of a schema, from which a scaffolded test starts. */
import { DECIMAL_DIGITS } from "../dsl/decimal.js";
import { isOptional, placesOf, resolveNode, type SchemaNode, type SchemaTree } from "../dsl/schema-node.js";
import { literalText } from "../dsl/type-text.js";
import { listOf } from "./emit/shapes.js";
import { leastItems } from "./emit/types.js";
import { propertyName } from "./names.js";

/** Undefined for a type that has no value without holding itself. */
export function sampleOf(node: SchemaNode, tree: SchemaTree, open: readonly SchemaNode[] = []): string | undefined {
  if (open.includes(node)) return undefined;
  const sample = (part: SchemaNode) => sampleOf(part, tree, [...open, node]);
  const whole = (parts: (string | undefined)[], brackets: "[]" | "{}") =>
    parts.every((part) => part !== undefined) ? listOf(parts, brackets) : undefined;
  switch (node.kind) {
    case "string":
      if (node.places !== undefined) return JSON.stringify((0).toFixed(node.places));
      return node.day ? '"2024-01-31"' : '"a"';
    case "unknown":
      return '"a"';
    case "int":
    case "float":
      return placesOf(node) === DECIMAL_DIGITS ? "0" : "1";
    case "bigint":
      return "1n";
    case "boolean":
      return "true";
    case "date":
      return 'new Date("2024-01-31")';
    case "bytes":
      return "new Uint8Array([1])";
    case "null":
      return "null";
    case "enum":
      return literalText(node.values[0]);
    case "maybe":
      return sample(node.inner) ?? (node.nullable ? "null" : "undefined");
    case "object":
      return whole(
        node.fields
          .filter((field) => !isOptional(field.node))
          .map(({ name, node }) => sample(node)?.replace(/^/, () => `${propertyName(name)}: `)),
        "{}",
      );
    case "tuple":
      return whole(node.items.slice(0, leastItems(node)).map(sample), "[]");
    case "array":
      return "[]";
    case "record":
      return "{}";
    case "set":
      return "new Set()";
    case "map":
      return "new Map()";
    case "union":
      return node.options.map(sample).find((text) => text !== undefined);
    case "reference":
      return sample(resolveNode(node, tree));
  }
}
