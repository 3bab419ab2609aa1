/** Reads values by walking their schema, where no code is generated: for a step's output, and a pipeline's parameters. */
import { resolveNode, type SchemaNode, type SchemaTree } from "../../dsl/schema-node.js";
import { type CellReader, ownField, plain, type RowDecoder, setField } from "../codec/index.js";
import type { RowSchema } from "../formats/index.js";

const MISFIT = Symbol("misfit");

/** It runs none of zod's checks. With `fromJson`, nested dates, bigints and bytes may be spelt as JSON spells them. */
export function decoderOf({ tree, shape, columns }: RowSchema, fromJson = false): RowDecoder<unknown> {
  const reviver = new Reviver(tree, fromJson);
  const flat = columns.every(({ type, mayBeEmpty }) => type !== "plain" && !mayBeEmpty);
  const cell = (reader: CellReader, index: number): unknown => {
    const { type, mayBeEmpty } = columns[index];
    if (mayBeEmpty && reader.empty()) return reader.wasNull() ? null : undefined;
    return type === "null" ? reader.plain() : reader[type]();
  };
  const row = (reader: CellReader): unknown => {
    if (shape === "none") return null;
    if (shape === "single") return cell(reader, 0);
    if (shape === "tuple") return columns.map((_, index) => cell(reader, index));
    const fields: Record<string, unknown> = {};
    for (let index = 0; index < columns.length; index++) {
      const value = cell(reader, index);
      if (value !== undefined) setField(fields, columns[index].name, value);
    }
    return fields;
  };
  if (flat) return { read: row };
  return {
    read(reader) {
      const plain = row(reader);
      const value = reviver.of(tree.root, plain);
      return value === MISFIT ? plain : value;
    },
  };
}

/** Gives a plain value its sets, maps and `undefined` back. A union takes the first option that is no misfit. */
class Reviver {
  constructor(
    private readonly tree: SchemaTree,
    private readonly fromJson: boolean,
  ) {}

  of(node: SchemaNode, value: unknown): unknown {
    switch (node.kind) {
      case "string":
      case "boolean":
        return typeof value === node.kind ? value : MISFIT;
      case "int":
      case "float":
        return typeof value === "number" ? value : MISFIT;
      case "bigint":
      case "date":
      case "bytes": {
        const leaf = this.fromJson ? plain[node.kind](value) : value;
        const fits = {
          bigint: typeof leaf === "bigint",
          date: leaf instanceof Date,
          bytes: leaf instanceof Uint8Array,
        };
        return fits[node.kind] ? leaf : MISFIT;
      }
      case "null":
        return value === null || value === undefined ? null : MISFIT;
      case "enum":
        return node.values.includes(value as string) ? value : MISFIT;
      case "maybe":
        if (value === null) return node.nullable ? null : undefined;
        if (value === undefined) return node.optional ? undefined : null;
        return this.of(node.inner, value);
      case "array":
        return this.list(value, () => node.item) ?? MISFIT;
      case "tuple": {
        const items = this.list(value, (index) => node.items[index] ?? node.rest);
        return items && items.length >= node.items.length ? items : MISFIT;
      }
      case "set": {
        const items = this.list(value, () => node.item);
        return items ? new Set(items) : MISFIT;
      }
      case "map": {
        const pair: SchemaNode = { kind: "tuple", items: [node.key, node.value] };
        const pairs = this.list(isRecord(value) ? Object.entries(value) : value, () => pair);
        return pairs ? new Map(pairs as [unknown, unknown][]) : MISFIT;
      }
      case "record":
        if (!isRecord(value)) return MISFIT;
        return this.fields(
          value,
          Object.keys(value).map((name) => ({ name, node: node.value })),
        );
      case "object":
        return isRecord(value) ? this.fields(value, node.fields) : MISFIT;
      case "union":
        for (const option of node.options) {
          const revived = this.of(option, value);
          if (revived !== MISFIT) return revived;
        }
        return MISFIT;
      case "unknown":
        return value;
      case "reference":
        return this.of(resolveNode(node, this.tree), value);
    }
  }

  private list(value: unknown, nodeAt: (index: number) => SchemaNode | undefined): unknown[] | undefined {
    if (!Array.isArray(value)) return undefined;
    const items = value.map((item, index) => {
      const node = nodeAt(index);
      return node ? this.of(node, item) : MISFIT;
    });
    return items.includes(MISFIT) ? undefined : items;
  }

  private fields(value: object, fields: readonly { readonly name: string; readonly node: SchemaNode }[]): unknown {
    const result: Record<string, unknown> = {};
    let unmatched = Object.keys(value).length;
    for (const { name, node } of fields) {
      const given = ownField(value, name);
      const field = this.of(node, given);
      if (field === MISFIT) return MISFIT;
      if (given !== undefined) unmatched--;
      if (field !== undefined) setField(result, name, field);
    }
    return unmatched === 0 || this.fromJson ? result : MISFIT;
  }
}

function isRecord(value: unknown): value is object {
  if (typeof value !== "object" || value === null) return false;
  return !(Array.isArray(value) || value instanceof Date || value instanceof Uint8Array);
}
