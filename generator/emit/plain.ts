/** Code that checks a nested value while it converts it to or from a `Plain` one. */

import { columnOf, isNumeric } from "../../dsl/columns.js";
import { mayBeLeftOut, type SchemaNode } from "../../dsl/schema-node.js";
import { fieldOf, quote } from "../names.js";
import { exact, isDecimal, rounded } from "./decimals.js";
import type { SchemaSite } from "./place.js";
import {
  type Built,
  block,
  buildObject,
  buildTuple,
  checked,
  choicesOf,
  isLeaf,
  type Leaf,
  listOf,
  type NodeOf,
  namesOf,
  opened,
  respelling,
  returning,
  switchOn,
  unexpected,
} from "./shapes.js";
import { typeOf } from "./types.js";
import { optionOf } from "./union-option.js";

export type Direction = "toPlain" | "fromPlain";

/** An expression. `value` may be evaluated more than once only for a `maybe`. */
export function convert(node: SchemaNode, value: string, place: SchemaSite, direction: Direction): string {
  if (node.lenient) return leniently(node, value, place);
  return strictly(node, value, place, direction);
}

/** Converts what it can, and leaves the rest to zod. */
function leniently(node: SchemaNode, value: string, place: SchemaSite): string {
  const { inner, nullable = false, optional = false } = node.kind === "maybe" ? node : { inner: node };
  const isUnknown = inner.kind === "unknown";
  const forMissing = nullable && !optional && node.lenient === "coerce" && !isUnknown ? "null" : "undefined";
  const forNull = nullable || (isUnknown && !optional) ? "null" : "undefined";
  const given = inner.kind === "bigint" || inner.kind === "enum" ? "value" : "plain.unknown(value)";
  let converted = isLeaf(inner) ? respelled(inner, given, place) : strictly(inner, "value", place, "fromPlain");
  // zod does not count a decimal's places.
  if (isDecimal(inner)) converted = `plain.orMisfit(() => ${exact(inner, "value", place)})`;
  return `plain.leniently(${value}, ${forMissing}, ${forNull}, (value) => ${converted})`;
}

/** Adds to an object the fields of `others` that it does not declare, if zod is to see them. */
export function withOthers(node: NodeOf<"object">, built: Built, others: string, place: SchemaSite): Built {
  if (node.rest === undefined) return built;
  const converted = convert(node.rest, "value", place.entryValue(), "fromPlain");
  const result = `plain.withOthers(${built.result}, ${others}, ${namesOf(node, place)}, (value) => ${converted})`;
  return { ...built, result };
}

function strictly(node: SchemaNode, value: string, place: SchemaSite, direction: Direction): string {
  if (node.kind === "unknown") return `plain.unknown(${value})`;
  if (isDecimal(node)) return (direction === "toPlain" ? rounded : exact)(node, value, place);
  if (isLeaf(node)) return checked(node, direction === "toPlain" ? value : respelled(node, value, place), place);
  if (node.kind === "maybe") {
    const inner = convert(node.inner, value, place, direction);
    if (direction === "toPlain") {
      return `${node.optional ? `${value} === undefined ? undefined : ` : ""}${node.nullable ? `${value} === null ? null : ` : ""}${inner}`;
    }
    // Few formats tell null from missing, so either stands for whichever the schema has.
    const empty =
      node.nullable && node.optional
        ? `(${value} === undefined ? undefined : null)`
        : node.nullable
          ? "null"
          : "undefined";
    const test = isNumeric(columnOf(node, "")) ? "noNumber" : "empty";
    return `is.${test}(${value}) ? ${empty} : ${inner}`;
  }
  const returns = direction === "toPlain" ? "Plain" : typeOf(node, place);
  const routine = { verb: direction, parameters: [["value", "unknown"]] as const, returns, countsDepth: true };
  return place.call(routine, node, [value], (target, inside) => convertParts(target, inside, direction));
}

function respelled(node: Leaf, value: string, place: SchemaSite): string {
  if (node.kind === "null") return `${value} ?? null`;
  if (node.kind === "enum") {
    return columnOf(node, "").type === "string" ? value : `${choicesOf(node, place)}.fromPlain(${value})`;
  }
  return node.kind === "string" ? value : respelling(node, value);
}

function convertParts(node: SchemaNode, place: SchemaSite, direction: Direction): string[] {
  const isKeyed = node.kind === "object" || node.kind === "record";
  const plainType = isKeyed ? "Record<string, Plain>" : "Plain[]";
  const type = direction === "toPlain" ? plainType : typeOf(node, place);
  const item = (part: SchemaNode, value: string, at: SchemaSite) => convert(part, value, at, direction);
  switch (node.kind) {
    case "object": {
      const fields = node.fields.map(({ name, node }) => ({
        name,
        node,
        value: convert(node, fieldOf("fields", name), place.field(name), direction),
      }));
      const built = withOthers(node, buildObject(fields, type), "fields", place);
      const opening = direction === "fromPlain" ? openedAlike(node, place) : [opened(node, "fields", "value", place)];
      return [...opening, ...returning(built)];
    }
    case "tuple": {
      const items = node.items.map((part, index) => item(part, `items[${index}]`, place.item(index)));
      const loop = `for (let index = ${items.length}; index < items.length; index++)`;
      const rest = node.rest && block(loop, [`result.push(${item(node.rest, "items[index]", place.item())});`]);
      return [opened(node, "items", "value", place), ...returning(buildTuple(node, items, type, rest))];
    }
    case "array":
      // Growing an array from empty reserves room for 17 items.
      return [
        `const items = check.array(value, ${place.label});`,
        `const result: ${type} = new Array(items.length);`,
        block("for (let index = 0; index < result.length; index++)", [
          "const item = items[index];",
          `result[index] = ${item(node.item, "item", place.item())};`,
        ]),
        "return result;",
      ];
    case "set": {
      const makesSet = direction === "fromPlain";
      const loop = `for (const item of check.${makesSet ? "array" : "set"}(value, ${place.label}))`;
      return [
        `const result: ${type} = ${makesSet ? "new Set()" : "[]"};`,
        block(loop, [`result.${makesSet ? "add" : "push"}(${item(node.item, "item", place.item())});`]),
        "return result;",
      ];
    }
    case "record":
      return [
        `const fields = check.record(value, ${place.label});`,
        `const result: ${type} = {};`,
        block("for (const name of Object.keys(fields))", [
          `setField(result, name, ${item(node.value, "fields[name]", place.entryValue())});`,
        ]),
        "return result;",
      ];
    case "map":
      return [...(direction === "toPlain" ? mapToPlain(node, place) : mapFromPlain(node, place)), "return result;"];
    case "union": {
      const option = optionOf(node, "value", place, direction === "toPlain" ? "typed" : "plain");
      const cases = node.options.map((part, index) => [
        `return ${convert(part, "value", place.option(index), direction)};`,
      ]);
      return [switchOn(option, cases)];
    }
    default:
      return unexpected(node);
  }
}

/** As `opened`, with a name that is alike standing in for a field that zod would miss. */
function openedAlike(node: NodeOf<"object">, place: SchemaSite): string[] {
  const needed = node.fields.filter((field) => !mayBeLeftOut(field.node)).map(({ name }) => name);
  if (needed.length === 0) return [opened(node, "fields", "value", place)];
  const isWhole = needed.map((name) => `${fieldOf("found", name)} !== undefined`).join(" && ");
  const names = namesOf(node, place);
  const list =
    needed.length === node.fields.length ? names : place.constant(node, "Needed", listOf(needed.map(quote), "[]"));
  return [
    opened(node, "found", "value", place),
    `const fields = ${isWhole} ? found : plain.renamed(found, ${names}, ${list});`,
  ];
}

function mapToPlain(node: NodeOf<"map">, place: SchemaSite): string[] {
  const key = convert(node.key, "key", place.entryKey(), "toPlain");
  const item = convert(node.value, "item", place.entryValue(), "toPlain");
  const loop = `for (const [key, item] of check.map(value, ${place.label}))`;
  const { type, mayBeEmpty } = columnOf(node.key, "");
  return type === "string" && !mayBeEmpty
    ? ["const result: Record<string, Plain> = {};", block(loop, [`setField(result, ${key}, ${item});`])]
    : ["const result: Plain[] = [];", block(loop, [`result.push([${key}, ${item}]);`])];
}

function mapFromPlain(node: NodeOf<"map">, place: SchemaSite): string[] {
  const key = convert(node.key, "key", place.entryKey(), "fromPlain");
  const item = convert(node.value, "item", place.entryValue(), "fromPlain");
  return [
    `const result: ${typeOf(node, place)} = new Map();`,
    block(`for (const pair of check.array(plain.pairs(value), ${place.label}))`, [
      `const [key, item] = check.tuple(pair, 2, 2, ${place.item().label});`,
      `result.set(${key}, ${item});`,
    ]),
  ];
}
