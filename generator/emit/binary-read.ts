/** Code that reads from a `BinaryReader` what `binary-write.ts` wrote. */

import type { SchemaNode } from "../../dsl/schema-node.js";
import { literalText } from "../../dsl/type-text.js";
import { methodOf, type Role } from "./binary-write.js";
import { isDecimal, unscaled } from "./decimals.js";
import type { SchemaSite } from "./place.js";
import {
  block,
  buildObject,
  buildTuple,
  choicesOf,
  emptiesOf,
  isLeaf,
  returning,
  switchOn,
  unexpected,
} from "./shapes.js";
import { typeOf } from "./types.js";

/** An expression. */
export function readBinary(node: SchemaNode, place: SchemaSite, role: Role): string {
  if (isLeaf(node)) {
    const method = methodOf(node, role);
    if (method === undefined) return node.kind === "enum" ? literalText(node.values[0]) : "null";
    if (node.kind === "enum" && method === "tag") return `${choicesOf(node, place)}.at(reader.tag())`;
    if (isDecimal(node)) return unscaled(node, `reader.${method}()`);
    // A key holds an enum as its value, which the encoder has checked.
    return `reader.${method}()${node.kind === "enum" ? ` as ${typeOf(node, place)}` : ""}`;
  }
  if (node.kind === "maybe" && node.optional !== node.nullable) {
    return `reader.tag() === 0 ? ${emptiesOf(node)[0]} : ${readBinary(node.inner, place, role)}`;
  }
  const parameters = [["reader", "BinaryReader"]] as const;
  const routine = { verb: "read", parameters, returns: typeOf(node, place), countsDepth: false };
  return place.call(routine, node, ["reader"], (target, inside) => readParts(target, inside, role));
}

/** Statements that return the value. */
export function readBinaryRoot(place: SchemaSite, role: Role): string[] {
  const { root, definitions } = place.tree;
  const isFlat = (root.kind === "object" || root.kind === "tuple") && definitions.length === 0;
  return isFlat ? readParts(root, place, role) : [`return ${readBinary(root, place, role)};`];
}

function readParts(node: SchemaNode, place: SchemaSite, role: Role): string[] {
  const read = (part: SchemaNode, at: SchemaSite) => readBinary(part, at, role);
  const each = (statement: string) => block("while (reader.item())", [statement]);
  const type = typeOf(node, place);
  const collect = (empty: string, statement: string) => [
    `const result: ${type} = ${empty};`,
    each(statement),
    "return result;",
  ];
  switch (node.kind) {
    case "maybe":
      return [
        switchOn(
          "reader.tag()",
          [...emptiesOf(node), read(node.inner, place)].map((value) => [`return ${value};`]),
        ),
      ];
    case "object":
      return returning(
        buildObject(
          node.fields.map((field) => ({ ...field, value: read(field.node, place.field(field.name)) })),
          type,
        ),
      );
    case "tuple": {
      const items = node.items.map((item, index) => read(item, place.item(index)));
      return returning(
        buildTuple(node, items, type, node.rest && each(`result.push(${read(node.rest, place.item())});`)),
      );
    }
    case "array":
      return collect("[]", `result.push(${read(node.item, place.item())});`);
    case "set":
      return collect("new Set()", `result.add(${read(node.item, place.item())});`);
    case "record": {
      const name = read({ kind: "string" }, place);
      return collect("{}", `setField(result, ${name}, ${read(node.value, place.entryValue())});`);
    }
    case "map":
      return collect(
        "new Map()",
        `result.set(${read(node.key, place.entryKey())}, ${read(node.value, place.entryValue())});`,
      );
    case "union":
      return [
        switchOn(
          "reader.tag()",
          node.options.map((option, index) => [`return ${read(option, place.option(index))};`]),
        ),
      ];
    default:
      return unexpected(node);
  }
}
