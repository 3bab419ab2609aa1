/** Code that checks a value and writes it on a `BinaryWriter`. `binary-read.ts` mirrors it. */

import { columnOf } from "../../dsl/columns.js";
import type { SchemaNode } from "../../dsl/schema-node.js";
import { fieldOf } from "../names.js";
import { isDecimal, scaled } from "./decimals.js";
import type { SchemaSite } from "./place.js";
import { block, checked, choicesOf, emptiesOf, isLeaf, type Leaf, opened, switchOn, unexpected } from "./shapes.js";
import { optionOf } from "./union-option.js";

/** A key's bytes sort as the key does. A value's are quicker to write. */
export type Role = "key" | "value";

const METHODS = {
  key: { string: "keyString", float: "keyFloat", bytes: "keyBlob" },
  value: { string: "string", float: "float", bytes: "blob" },
} as const;

/** The cursor's method for a leaf; `tag` for an enum written as its index; undefined when nothing is written. */
export function methodOf(node: Leaf, role: Role): string | undefined {
  if (isDecimal(node)) return node.kind === "float" ? "int" : "bigint";
  const { type } = columnOf(node, "");
  if (type === "null") return undefined;
  if (node.kind === "enum" && (role === "value" || type === "plain")) return node.values.length > 1 ? "tag" : undefined;
  return type === "string" || type === "float" || type === "bytes" ? METHODS[role][type] : type;
}

export function writeBinary(node: SchemaNode, value: string, place: SchemaSite, role: Role): string[] {
  if (isLeaf(node)) {
    const method = methodOf(node, role);
    if (node.kind === "enum" && method === "tag") return [`writer.tag(${choicesOf(node, place)}.indexOf(${value}));`];
    if (isDecimal(node)) return [`writer.${method}(${scaled(node, value, place)});`];
    return [method ? `writer.${method}(${checked(node, value, place)});` : `${checked(node, value, place)};`];
  }
  if (node.kind === "maybe") {
    const empties = emptiesOf(node).map((empty, tag) => `if (${value} === ${empty}) writer.tag(${tag});`);
    const present = [`writer.tag(${empties.length});`, ...writeBinary(node.inner, value, place, role)];
    return [`${empties.join("\nelse ")}\n${block("else", present)}`];
  }
  const parameters = [
    ["writer", "BinaryWriter"],
    ["value", "unknown"],
  ] as const;
  const routine = { verb: "write", parameters, returns: "void", countsDepth: true };
  return [
    `${place.call(routine, node, ["writer", value], (target, inside) => writeParts(target, "value", inside, role))};`,
  ];
}

/** The same as `writeBinary`, with an object's or a tuple's parts written in place. */
export function writeBinaryRoot(value: string, place: SchemaSite, role: Role): string[] {
  const { root, definitions } = place.tree;
  const isFlat = (root.kind === "object" || root.kind === "tuple") && definitions.length === 0;
  return (isFlat ? writeParts : writeBinary)(root, value, place, role);
}

function writeParts(node: SchemaNode, value: string, place: SchemaSite, role: Role): string[] {
  switch (node.kind) {
    case "object":
      return [
        opened(node, "fields", value, place),
        ...node.fields.flatMap(({ name, node }) => writeBinary(node, fieldOf("fields", name), place.field(name), role)),
      ];
    case "tuple": {
      const items = node.items.flatMap((item, index) => writeBinary(item, `items[${index}]`, place.item(index), role));
      const loop = `for (let index = ${node.items.length}; index < items.length; index++)`;
      const rest = node.rest ? writeList(loop, writeBinary(node.rest, "items[index]", place.item(), role), false) : [];
      return [opened(node, "items", value, place), ...items, ...rest];
    }
    case "array":
    case "set": {
      const loop = `for (const item of check.${node.kind}(${value}, ${place.label}))`;
      return writeList(loop, writeBinary(node.item, "item", place.item(), role), node.kind === "set" && role === "key");
    }
    case "record": {
      const entry = [
        `writer.${METHODS[role].string}(name);`,
        ...writeBinary(node.value, "fields[name]", place.entryValue(), role),
      ];
      return [
        `const fields = check.record(${value}, ${place.label});`,
        ...writeList("for (const name of Object.keys(fields))", entry, role === "key"),
      ];
    }
    case "map": {
      const entry = [
        ...writeBinary(node.key, "key", place.entryKey(), role),
        ...writeBinary(node.value, "item", place.entryValue(), role),
      ];
      return writeList(`for (const [key, item] of check.map(${value}, ${place.label}))`, entry, role === "key");
    }
    case "union": {
      const cases = node.options.map((option, index) => [
        ...writeBinary(option, value, place.option(index), role),
        "break;",
      ]);
      return [
        `const option = ${optionOf(node, value, place, "typed")};`,
        "writer.tag(option);",
        switchOn("option", cases),
      ];
    }
    default:
      return unexpected(node);
  }
}

/** `sorted` makes the bytes the same whatever order the items were added in. */
function writeList(loop: string, item: readonly string[], sorted: boolean): string[] {
  if (!sorted) return [block(loop, ["writer.item();", ...item]), "writer.end();"];
  return [
    "const starts: number[] = [];",
    block(loop, ["starts.push(writer.length);", "writer.item();", ...item]),
    "writer.sortItems(starts);",
    "writer.end();",
  ];
}
