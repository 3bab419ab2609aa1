/** Writes a draft as TypeScript. */
import { textOf } from "../../../dsl/combine-nodes.js";
import { isIdentifier, placesOf, type SchemaNode } from "../../../dsl/schema-node.js";
import type { Draft } from "./draft.js";

type Entry = readonly [name: string, source: string];

const NUMBER_FORMATS: Readonly<Partial<Record<string, string>>> = { safeint: "int", float64: "number" };

/** An expression such as `from.csv({ ... })`, which uses only `z` and what `importsOf` names. */
export function declarationSource({ format, options, key, value }: Draft): string {
  const entries = [
    ...Object.entries(options).flatMap(([name, given]): Entry[] =>
      given === undefined ? [] : [[name, dataSource(given)]],
    ),
    ...Object.entries({ key, value }).flatMap(([name, node]): Entry[] => (node ? [[name, schemaSource(node)]] : [])),
  ];
  return `from.${format}(${entries.length === 0 ? "" : literalOf(entries)})`;
}

/** What a draft's declaration needs from "millrace". */
export function importsOf({ key, value }: Draft): string[] {
  return textOf([key, value]).includes('"places":') ? ["decimal", "from"] : ["from"];
}

/** A zod schema for one of the nodes that drafts have. */
export function schemaSource(node: SchemaNode): string {
  const places = placesOf(node);
  if (places !== undefined) return `decimal(${places}${node.kind === "string" ? ', { as: "string" }' : ""})`;
  switch (node.kind) {
    case "string":
      return node.day ? "z.iso.date()" : "z.string()";
    case "float":
    case "int":
    case "bigint":
      if (node.kind === "float" && node.infinite) return "z.number().or(z.literal([Infinity, -Infinity]))";
      return `z.${NUMBER_FORMATS[node.format] ?? node.format}()`;
    case "bytes":
      return "z.instanceof(Uint8Array)";
    case "maybe":
      return `${schemaSource(node.inner)}.${node.optional ? (node.nullable ? "nullish" : "optional") : "nullable"}()`;
    case "object":
      return `z.object(${literalOf(node.fields.map((field) => [field.name, schemaSource(field.node)]))})`;
    case "array":
      return `z.array(${schemaSource(node.item)})`;
    case "record":
    case "map":
      return `z.${node.kind}(${schemaSource(node.key)}, ${schemaSource(node.value)})`;
    case "union":
      return `z.union([${node.options.map(schemaSource).join(", ")}])`;
    default:
      return `z.${node.kind}()`;
  }
}

function dataSource(data: unknown): string {
  if (typeof data === "string") return quoted(data);
  if (Array.isArray(data)) return `[${data.map(dataSource).join(", ")}]`;
  if (typeof data !== "object" || data === null) return String(data);
  return literalOf(Object.entries(data).map(([name, member]) => [name, dataSource(member)]));
}

/** An object literal with one entry a line. */
function literalOf(entries: readonly Entry[]): string {
  if (entries.length === 0) return "{}";
  const lines = entries.map(([name, source]) => `${propertyOf(name)}: ${source},`.replace(/^/gm, "  "));
  return `{\n${lines.join("\n")}\n}`;
}

function quoted(text: string): string {
  return JSON.stringify(text).replaceAll("\u2028", "\\u2028").replaceAll("\u2029", "\\u2029");
}

function propertyOf(name: string): string {
  if (name === "__proto__") return `[${quoted(name)}]`;
  return isIdentifier(name) ? name : quoted(name);
}
