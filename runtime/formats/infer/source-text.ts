import { isIdentifier } from "../../../dsl/schema-node.js";

export type Entry = readonly [name: string, source: string];

/** An object literal with one entry a line. */
export function literalOf(entries: readonly Entry[]): string {
  if (entries.length === 0) return "{}";
  const lines = entries.map(([name, source]) => `${propertyOf(name)}: ${source},`.replace(/^/gm, "  "));
  return `{\n${lines.join("\n")}\n}`;
}

export function objectSchemaOf(fields: readonly Entry[]): string {
  return `z.object(${literalOf(fields)})`;
}

export function quoted(text: string): string {
  return JSON.stringify(text).replaceAll("\u2028", "\\u2028").replaceAll("\u2029", "\\u2029");
}

function propertyOf(name: string): string {
  if (name === "__proto__") return `[${quoted(name)}]`;
  return isIdentifier(name) ? name : quoted(name);
}
