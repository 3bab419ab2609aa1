/** Code for K2: the grouped fields first, then those that `order` names, then the rest. */

import type { ShuffleModel } from "../../dsl/model.js";
import type { FieldNode } from "../../dsl/schema-node.js";
import { fieldOf, Names, quote } from "../names.js";
import { readBinary, readBinaryRoot } from "./binary-read.js";
import { writeBinary, writeBinaryRoot } from "./binary-write.js";
import type { SchemaSite } from "./place.js";
import { buildObject, localName, opened, returning } from "./shapes.js";
import { typeOf } from "./types.js";

/** The bodies of a `KeyCodec`'s methods. */
export interface KeyCode {
  /** The type of the grouped fields, if they are not the whole key. */
  readonly groupType?: string;
  readonly write: string[];
  readonly read: string[];
  readonly readGroup: string[];
}

export function keyCode({ groupBy, order }: ShuffleModel, key: string, place: SchemaSite): KeyCode {
  const { root } = place.tree;
  if (root.kind !== "object" || (groupBy === undefined && typeof order !== "object"))
    return wholeKey(order === "desc", key, place);

  const directions = new Map(typeof order === "object" ? Object.entries(order) : []);
  const descends = (field: FieldNode) => (directions.get(field.name) ?? order) === "desc";
  const sequence = [...new Set([...(groupBy ?? []), ...directions.keys(), ...root.fields.map((field) => field.name)])];
  const stored = root.fields.toSorted((a, b) => sequence.indexOf(a.name) - sequence.indexOf(b.name));
  const grouped = stored.slice(0, groupBy?.length);

  const starts = new Names();
  const write = (field: FieldNode): string[] => {
    const statements = writeBinary(field.node, fieldOf("fields", field.name), place.field(field.name), "key");
    return descends(field) ? inverted(statements, localName(starts, field.name, "Start")) : statements;
  };
  const read = (fields: readonly FieldNode[], type: string): string[] => {
    const names = new Names();
    const locals = new Map(fields.map((field) => [field, localName(names, field.name)]));
    const statements = fields.flatMap((field) => {
      const statement = `const ${locals.get(field)} = ${readBinary(field.node, place.field(field.name), "key")};`;
      return descends(field) ? readInverted(statement) : [statement];
    });
    const declared = root.fields.filter((field) => locals.has(field));
    const values = declared.map((field) => ({ ...field, value: `${locals.get(field)}` }));
    return [...statements, ...returning(buildObject(values, type))];
  };
  const keyType = typeOf(root, place);
  const groupType = groupBy && `Pick<${keyType}, ${groupBy.map(quote).join(" | ")}>`;
  return {
    groupType,
    write: [
      opened(root, "fields", key, place),
      ...grouped.flatMap(write),
      "const groupEnd = writer.length;",
      ...stored.slice(grouped.length).flatMap(write),
      "return groupEnd;",
    ],
    read: read(stored, keyType),
    readGroup: read(grouped, groupType ?? keyType),
  };
}

function wholeKey(descends: boolean, key: string, place: SchemaSite): KeyCode {
  const write = writeBinaryRoot(key, place, "key");
  const read = descends
    ? [...readInverted(`const key = ${readBinary(place.tree.root, place, "key")};`), "return key;"]
    : readBinaryRoot(place, "key");
  return { write: [...(descends ? inverted(write, "start") : write), "return writer.length;"], read, readGroup: read };
}

function inverted(statements: readonly string[], start: string): string[] {
  return [`const ${start} = writer.length;`, ...statements, `writer.invert(${start});`];
}

function readInverted(statement: string): string[] {
  return ["reader.invert();", statement, "reader.invert();"];
}
