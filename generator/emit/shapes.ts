/** Code that every emitter needs: checks of single values, and the building of objects and tuples. */
import type { SchemaNode } from "../../dsl/schema-node.js";
import { literalText } from "../../dsl/type-text.js";
import { assignField, camelCase, Names, propertyName, quote } from "../names.js";
import type { SchemaSite } from "./place.js";
import { leastItems, mayBeAbsent } from "./types.js";

const SHORT_LITERAL = 80;

export type NodeOf<Kind extends SchemaNode["kind"]> = Extract<SchemaNode, { kind: Kind }>;
export type Leaf = NodeOf<"string" | "int" | "float" | "bigint" | "boolean" | "date" | "bytes" | "null" | "enum">;

export function isLeaf(node: SchemaNode): node is Leaf {
  return ["string", "int", "float", "bigint", "boolean", "date", "bytes", "null", "enum"].includes(node.kind);
}

/** The function of `check` and of `is` for a node. */
export function testName(node: Exclude<Leaf, NodeOf<"null" | "enum">>): string {
  if (node.kind === "float" && node.infinite) return "floatOrInfinity";
  if (node.kind === "string") return node.day ? "day" : node.places === undefined ? "string" : "decimalText";
  return "format" in node && node.format !== "safeint" && node.format !== "float64" ? node.format : node.kind;
}

/** An expression that undoes a format's spelling of a value. */
export function respelling(node: Leaf, value: string): string {
  return `plain.${node.kind === "float" && node.infinite ? "floatOrInfinity" : node.kind}(${value})`;
}

export function choicesOf(node: NodeOf<"enum">, place: SchemaSite): string {
  return place.constant(node, "Choices", `new Choices(${listOf(node.values.map(literalText), "[]")}, ${place.label})`);
}

/** An expression that gives `value` with the node's type, or throws. */
export function checked(node: Leaf, value: string, place: SchemaSite): string {
  if (node.kind === "enum") return `${choicesOf(node, place)}.check(${value})`;
  return `check.${node.kind === "null" ? "nothing" : testName(node)}(${value}, ${place.label})`;
}

/** The values that a `maybe` has besides its inner ones, in key order. */
export function emptiesOf(node: NodeOf<"maybe">): string[] {
  return [...(node.optional ? ["undefined"] : []), ...(node.nullable ? ["null"] : [])];
}

export function tupleBounds(node: NodeOf<"tuple">): string {
  return `${leastItems(node)}, ${node.rest ? "Infinity" : node.items.length}`;
}

/** Statements that put a checked container in a constant. A container with no parts is only checked. */
export function opened(node: NodeOf<"object" | "tuple">, name: string, value: string, place: SchemaSite): string {
  const bounds = node.kind === "tuple" ? `${tupleBounds(node)}, ` : "";
  const unread = (node.kind === "object" ? node.fields : node.items).length === 0 && !node.rest;
  return `${unread ? "" : `const ${name} = `}check.${node.kind}(${value}, ${bounds}${place.label});`;
}

export function listOf(items: readonly string[], brackets: "[]" | "{}"): string {
  const line = items.join(", ");
  if (line.length > SHORT_LITERAL || line.includes("\n"))
    return `${brackets[0]}\n${items.join(",\n")},\n${brackets[1]}`;
  return brackets === "{}" && line !== "" ? `{ ${line} }` : `${brackets[0]}${line}${brackets[1]}`;
}

/** An expression for the list of an object's declared names. */
export function namesOf(node: NodeOf<"object">, place: SchemaSite): string {
  const list = listOf(
    node.fields.map((field) => quote(field.name)),
    "[]",
  );
  return node.fields.length === 0 ? list : place.constant(node, "Names", list);
}

export interface BuiltField {
  readonly name: string;
  readonly node: SchemaNode;
  readonly value: string;
}

/** Statements, and the expression that follows them. */
export interface Built {
  readonly statements: readonly string[];
  readonly result: string;
}

export function returning({ statements, result }: Built): string[] {
  return [...statements, `return ${result};`];
}

export function localName(names: Names, field: string, suffix = "Field"): string {
  return names.claim(camelCase(`${field}-${suffix}`).replace(/^\d/, "_$&"));
}

/** Evaluates the fields in order. One that may be absent is left out if it is undefined. */
export function buildObject(fields: readonly BuiltField[], type: string): Built {
  const firstOptional = fields.findIndex((field) => mayBeAbsent(field.node));
  const leading = firstOptional < 0 ? fields : fields.slice(0, firstOptional);
  const literal = listOf(
    leading.map(({ name, value }) => `${propertyName(name)}: ${value}`),
    "{}",
  );
  if (firstOptional < 0) return { statements: [], result: literal };
  const names = new Names();
  const statements = fields.slice(firstOptional).flatMap(({ name, node, value }) => {
    if (!mayBeAbsent(node)) return [assignField("result", name, value)];
    const isLocal = /^\w+$/.test(value);
    const local = isLocal ? value : localName(names, name);
    const assign = `if (${local} !== undefined) ${assignField("result", name, local)}`;
    return isLocal ? [assign] : [`const ${local} = ${value};`, assign];
  });
  // The literal is not yet of the type if it lacks a required field, or inherits one such as `constructor`.
  const isPartial = fields
    .slice(firstOptional)
    .some(({ name, node }) => !mayBeAbsent(node) || name in Object.prototype);
  const start = isPartial ? `const result = ${literal} as ${type};` : `const result: ${type} = ${literal};`;
  return { statements: [start, ...statements], result: "result" };
}

/** `rest` gives the loop that pushes onto `result` whatever follows the fixed items. */
export function buildTuple(node: NodeOf<"tuple">, items: readonly string[], type: string, rest?: string): Built {
  const least = leastItems(node);
  const trimmed = (array: string) => (least < items.length ? `trimTuple<${type}>(${array}, ${least})` : array);
  if (rest === undefined) return { statements: [], result: trimmed(listOf(items, "[]")) };
  return { statements: [`const result: ${type} = ${listOf(items, "[]")};`, rest], result: trimmed("result") };
}

export function block(head: string, statements: readonly string[]): string {
  const [only] = statements;
  const isShort = statements.length === 1 && !/^const |^if |\n/.test(only) && head.length + only.length < 110;
  return isShort ? `${head} ${only}` : `${head} {\n${statements.join("\n")}\n}`;
}

/** A switch whose last case is its default, so that the compiler sees it end. */
export function switchOn(subject: string, cases: readonly (readonly string[])[]): string {
  const clauses = cases.map(
    (body, index) => `${index < cases.length - 1 ? `case ${index}` : "default"}:\n${body.join("\n")}`,
  );
  return `switch (${subject}) {\n${clauses.join("\n")}\n}`;
}

export function unexpected(node: SchemaNode): never {
  throw new Error(`A ${node.kind} node has no function of its own.`);
}
