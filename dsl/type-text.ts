import { isIdentifier, isOptional, type Literal, type SchemaNode } from "./schema-node.js";

export function literalText(value: Literal): string {
  return typeof value === "bigint" ? `${value}n` : JSON.stringify(value);
}

/** A node as a TypeScript type, for comments and messages. `…` stands for a recursive type. */
export function typeText(node: SchemaNode): string {
  switch (node.kind) {
    case "string":
    case "boolean":
    case "bigint":
    case "null":
    case "unknown":
      return node.kind;
    case "int":
    case "float":
      return "number";
    case "date":
      return "Date";
    case "bytes":
      return "Uint8Array";
    case "enum":
      return node.values.map(literalText).join(" | ");
    case "maybe":
      return `${typeText(node.inner)}${node.nullable ? " | null" : ""}${node.optional ? " | undefined" : ""}`;
    case "object": {
      const fields = node.fields.map(({ name, node }) => {
        const label = isIdentifier(name) ? name : JSON.stringify(name);
        return `${label}${isOptional(node) ? "?" : ""}: ${typeText(node).replace(/ \| undefined$/, "")}`;
      });
      return fields.length === 0 ? "{}" : `{ ${fields.join("; ")} }`;
    }
    case "tuple":
      return `[${[...node.items.map(typeText), ...(node.rest ? [`...${arrayText(node.rest)}`] : [])].join(", ")}]`;
    case "array":
      return arrayText(node.item);
    case "set":
      return `Set<${typeText(node.item)}>`;
    case "record":
      return `Record<${typeText(node.key)}, ${typeText(node.value)}>`;
    case "map":
      return `Map<${typeText(node.key)}, ${typeText(node.value)}>`;
    case "union":
      return node.options.map(typeText).join(" | ");
    case "reference":
      return "…";
  }
}

function arrayText(item: SchemaNode): string {
  return ["enum", "maybe", "union"].includes(item.kind) ? `(${typeText(item)})[]` : `${typeText(item)}[]`;
}
