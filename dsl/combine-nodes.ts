/** Builds `maybe`, `enum` and `union` nodes in their one normal form. */
import type { Literal, SchemaNode } from "./schema-node.js";

/** A node, or `undefined` for the value of that name. */
export type Alternative = SchemaNode | undefined;

export const NULL_NODE: SchemaNode = { kind: "null" };

/** Flattens nested unions, gathers literals into one enum, and lifts null and undefined into a `maybe`. */
export function anyOf(alternatives: readonly Alternative[], discriminator?: string): SchemaNode {
  const flat = alternatives.flatMap(alternativesOf);
  const optional = flat.includes(undefined);
  const nullable = flat.some((node) => node?.kind === "null");
  const options = mergeEnums(flat.filter((node) => node !== undefined).filter((node) => node.kind !== "null"));
  if (options.length === 0) return optional ? { kind: "maybe", inner: NULL_NODE, nullable, optional } : NULL_NODE;
  const named = discriminator ?? discriminatorOf(alternatives);
  const inner: SchemaNode =
    options.length === 1
      ? options[0]
      : { kind: "union", options, ...(named !== undefined && { discriminator: named }) };
  return nullable || optional ? { kind: "maybe", inner, nullable, optional } : inner;
}

export function withoutUndefined(node: SchemaNode): SchemaNode {
  if (node.kind !== "maybe") return node;
  return anyOf(node.nullable ? [node.inner, NULL_NODE] : [node.inner]);
}

function alternativesOf(node: Alternative): Alternative[] {
  if (node?.kind === "union") return [...node.options];
  if (node?.kind !== "maybe") return [node];
  return [...alternativesOf(node.inner), ...(node.nullable ? [NULL_NODE] : []), ...(node.optional ? [undefined] : [])];
}

/** A discriminated union stays one when all that joins it is null or undefined. */
function discriminatorOf(alternatives: readonly Alternative[]): string | undefined {
  const [only, other] = alternatives.filter((node) => node !== undefined && node.kind !== "null");
  const inner = only?.kind === "maybe" ? only.inner : only;
  return other === undefined && inner?.kind === "union" ? inner.discriminator : undefined;
}

function mergeEnums(options: readonly SchemaNode[]): SchemaNode[] {
  const values = new Set<Literal>(options.flatMap((node) => (node.kind === "enum" ? node.values : [])));
  const first = options.findIndex((node) => node.kind === "enum");
  return options.flatMap((node, index): SchemaNode[] => {
    if (node.kind !== "enum") return [node];
    return index === first ? [{ kind: "enum", values: [...values] }] : [];
  });
}
