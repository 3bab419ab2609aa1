/** Builds `maybe`, `enum` and `union` nodes in their one normal form. */
import type { Literal, SchemaNode } from "./schema-node.js";

/** A node, or `undefined` for the value of that name. */
export type Alternative = SchemaNode | undefined;

export const NULL_NODE: SchemaNode = { kind: "null" };
export const UNKNOWN_NODE: SchemaNode = { kind: "unknown" };

/** Flattens nested unions, gathers literals into one enum, and lifts null and undefined into a `maybe`. */
export function anyOf(alternatives: readonly Alternative[], discriminator?: string): SchemaNode {
  const node = joined(alternatives, discriminator);
  const leniencies = alternatives.map((part) => part?.lenient ?? (part?.kind === "unknown" ? "coerce" : undefined));
  const lenient = (["catch", "coerce"] as const).find((leniency) => leniencies.includes(leniency));
  return lenient === undefined ? node : { ...node, lenient };
}

function joined(alternatives: readonly Alternative[], discriminator?: string): SchemaNode {
  const flat = alternatives.flatMap(alternativesOf);
  const optional = flat.includes(undefined);
  const nullable = flat.some((node) => node?.kind === "null");
  const options = mergeEnums(widest(flat.filter((node) => node !== undefined).filter((node) => node.kind !== "null")));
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
  const defined = anyOf(node.nullable ? [node.inner, NULL_NODE] : [node.inner]);
  return node.lenient ? { ...defined, lenient: node.lenient } : defined;
}

/** The fields of both objects. Undefined unless both are objects that agree on the fields that they share. */
export function allOf(left: SchemaNode, right: SchemaNode): SchemaNode | undefined {
  if (left.kind !== "object" || right.kind !== "object" || left.lenient || right.lenient) return undefined;
  const fields = new Map(left.fields.map((field) => [field.name, field]));
  for (const field of right.fields) {
    if (textOf(fields.get(field.name) ?? field) !== textOf(field)) return undefined;
    fields.set(field.name, field);
  }
  return { kind: "object", fields: [...fields.values()], ...((left.rest || right.rest) && { rest: UNKNOWN_NODE }) };
}

/** The node with each object in it carrying its undeclared fields. */
export function withOtherFields(node: SchemaNode): SchemaNode {
  switch (node.kind) {
    case "object": {
      const fields = node.fields.map((field) => ({ ...field, node: withOtherFields(field.node) }));
      return { ...node, fields, rest: node.rest ?? UNKNOWN_NODE };
    }
    case "maybe":
      return { ...node, inner: withOtherFields(node.inner) };
    case "union":
      return { ...node, options: node.options.map(withOtherFields) };
    case "tuple":
      return { ...node, items: node.items.map(withOtherFields), rest: node.rest && withOtherFields(node.rest) };
    case "array":
    case "set":
      return { ...node, item: withOtherFields(node.item) };
    case "record":
    case "map":
      return { ...node, value: withOtherFields(node.value) };
    default:
      return node;
  }
}

/** JSON that tells any two different values of plain data apart. */
export function textOf(data: unknown): string {
  return JSON.stringify(data, (_, value) => (typeof value === "bigint" ? { bigint: String(value) } : value));
}

/** Drops the options that another one covers. zod narrows what is left. */
function widest(options: readonly SchemaNode[]): readonly SchemaNode[] {
  if (options.length > 1 && options.some((node) => node.kind === "unknown")) return [UNKNOWN_NODE];
  const infinite = options.findIndex((node) => node.kind === "float" && node.infinite);
  return options.filter(
    ({ kind }, index) => infinite < 0 || index === infinite || (kind !== "float" && kind !== "int"),
  );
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
