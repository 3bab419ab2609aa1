/** Code that reads and writes a row, with one call a cell in the order of `columnsOf`. */

import { columnOf, rowShapeOf } from "../../dsl/columns.js";
import type { SchemaNode } from "../../dsl/schema-node.js";
import { fieldOf } from "../names.js";
import { exact, isDecimal, scaled } from "./decimals.js";
import type { SchemaSite } from "./place.js";
import { convert, withOthers } from "./plain.js";
import { type Built, buildObject, buildTuple, checked, isLeaf, opened, returning, testName } from "./shapes.js";
import { typeOf } from "./types.js";

export function readRow(place: SchemaSite): Built {
  const { root } = place.tree;
  const cells = readCells(place);
  if (root.lenient !== "catch" || rowShapeOf(root) === "single") return cells;
  return { statements: [], result: `plain.orMisfit(() => {\n${returning(cells).join("\n")}\n})` };
}

function readCells(place: SchemaSite): Built {
  const { root } = place.tree;
  if (root.kind === "object") {
    const fields = root.fields.map((field) => ({ ...field, value: readCell(field.node, place.field(field.name)) }));
    return withOthers(root, buildObject(fields, typeOf(root, place)), "reader.others?.()", place);
  }
  if (root.kind === "tuple" && !root.rest) {
    return buildTuple(
      root,
      root.items.map((item, index) => readCell(item, place.item(index))),
      typeOf(root, place),
    );
  }
  return { statements: [], result: root.kind === "null" ? "null" : readCell(root, place) };
}

export function writeRow(value: string, place: SchemaSite): string[] {
  const { root } = place.tree;
  if (root.kind === "object") {
    const cells = root.fields.map(({ name, node }) => writeCell(node, fieldOf("fields", name), place.field(name)));
    return [opened(root, "fields", value, place), ...cells];
  }
  if (root.kind === "tuple" && !root.rest) {
    const cells = root.items.map((item, index) => writeCell(item, `items[${index}]`, place.item(index)));
    return [opened(root, "items", value, place), ...cells];
  }
  return [root.kind === "null" ? `${checked(root, value, place)};` : writeCell(root, value, place)];
}

/** zod gets a lenient cell of JSON as it stands. Any other is converted first, so that the text `false` stays false. */
function readCell(node: SchemaNode, place: SchemaSite): string {
  const typed = readTypedCell(node, place);
  if (node.lenient === undefined) return typed;
  const converted = node.lenient === "catch" ? `plain.orMisfit(() => ${typed})` : typed;
  return `plain.isJson() ? ${convert(node, "reader.plain()", place, "fromPlain")} : ${converted}`;
}

function readTypedCell(node: SchemaNode, place: SchemaSite): string {
  const { type, mayBeEmpty, node: inner } = columnOf(node, "");
  let present = `reader.${type}()`;
  if (type === "plain" || inner.kind === "null") present = convert(inner, "reader.plain()", place, "fromPlain");
  else if (isDecimal(inner)) present = exact(inner, present, place);
  else if (inner.kind === "enum" || (isLeaf(inner) && testName(inner) !== type))
    present = checked(inner, present, place);
  if (!mayBeEmpty) return present;
  let empty = "null";
  if (node.kind === "maybe" && node.optional)
    empty = node.nullable ? "(reader.wasNull() ? null : undefined)" : "undefined";
  return `reader.empty() ? ${empty} : ${present}`;
}

function writeCell(node: SchemaNode, value: string, place: SchemaSite): string {
  const { type, node: inner } = columnOf(node, "");
  const converted = convert(inner, value, place, "toPlain");
  let present = type === "null" ? `${converted};\nwriter.null();` : `writer.${type}(${converted});`;
  if (isDecimal(inner) && type === "float")
    present = `writer.decimal(${scaled(inner, value, place)}, ${inner.places});`;
  if (node.kind !== "maybe") return present;
  return [
    ...(node.optional ? [`if (${value} === undefined) writer.missing();`] : []),
    ...(node.nullable ? [`if (${value} === null) writer.null();`] : []),
    type === "null" ? `{\n${present}\n}` : present,
  ].join("\nelse ");
}
