/** Gives declared columns their Parquet types, and takes nested values apart into leaves. */

import { type Column, columnOf } from "../../../dsl/columns.js";
import { DECIMAL_DIGITS, WIDE_DECIMAL_DIGITS } from "../../../dsl/decimal.js";
import { placesOf, type SchemaNode } from "../../../dsl/schema-node.js";
import { daysOf, ownField, type Plain, stringifyPlain, toScaled, wideToScaled } from "../../codec/index.js";
import { ROOT } from "./assemble.js";
import type { Depth } from "./decode-page.js";
import { INT128_BYTES, LeafWriter } from "./leaf-writer.js";
import type { SchemaElement } from "./library.js";

/** Writes one node's value, whose first leaf entry has this repetition level. */
export type Write = (value: unknown, repetition: number) => void;

interface Place {
  readonly path: readonly string[];
  readonly depth: Depth;
  readonly repetition: NonNullable<SchemaElement["repetition_type"]>;
}

type Annotations = Omit<SchemaElement, "name">;

const TEXT: Annotations = { type: "BYTE_ARRAY", converted_type: "UTF8", logical_type: { type: "STRING" } };
const JSON_TEXT: Annotations = { type: "BYTE_ARRAY", converted_type: "JSON", logical_type: { type: "JSON" } };
const TIMESTAMP: Annotations = {
  type: "INT64",
  converted_type: "TIMESTAMP_MILLIS",
  logical_type: { type: "TIMESTAMP", isAdjustedToUTC: true, unit: "MILLIS" },
};
const DATE: Annotations = { type: "INT32", converted_type: "DATE", logical_type: { type: "DATE" } };
const LIST: Annotations = { converted_type: "LIST", logical_type: { type: "LIST" } };
const MAP: Annotations = { converted_type: "MAP", logical_type: { type: "MAP" } };

export class Shredder {
  /** The file's schema, depth first. */
  readonly schema: SchemaElement[];
  readonly leaves: LeafWriter[] = [];
  /** One for each column. */
  readonly writes: readonly Write[];
  readonly firstLeaves: LeafWriter[] = [];

  constructor(columns: readonly Column[]) {
    this.schema = [{ name: "schema", num_children: columns.length }];
    const root: Place = { path: [], depth: ROOT, repetition: "REQUIRED" };
    this.writes = columns.map((column) => {
      const first = this.leaves.length;
      const write = this.field(root, column);
      this.firstLeaves.push(this.leaves[first]);
      return write;
    });
  }

  private field(parent: Place, column: Column): Write {
    const outer = parent.depth.definition;
    const path = [...parent.path, column.name];
    if (!column.mayBeEmpty) return this.content({ path, depth: parent.depth, repetition: "REQUIRED" }, column);
    const first = this.leaves.length;
    const write = this.content(
      { path, depth: { ...parent.depth, definition: outer + 1 }, repetition: "OPTIONAL" },
      column,
    );
    const leaves = this.leaves.slice(first);
    return (value, repetition) => {
      if (value !== null && value !== undefined) write(value, repetition);
      else for (const leaf of leaves) leaf.levels(outer, repetition);
    };
  }

  private content(place: Place, { type, node }: Column): Write {
    const places = placesOf(node);
    if (places !== undefined) return this.decimal(place, places, type === "string");
    switch (type) {
      case "string":
        if (node.kind === "string" && node.day) return this.numbers(place, DATE, daysOf);
        return this.texts(place, TEXT);
      case "int":
        if (node.kind !== "int" || node.format === "safeint") return this.numbers(place, { type: "INT64" });
        return this.numbers(place, integer(32, node.format === "uint32"));
      case "float":
        return this.numbers(place, { type: "DOUBLE" });
      case "bigint": {
        const leaf = this.leaf(place, integer(64, node.kind === "bigint" && node.format === "uint64"));
        return (value, repetition) => leaf.present(repetition).bigint(value as bigint);
      }
      case "boolean":
        return this.numbers(place, { type: "BOOLEAN" }, Number);
      case "date":
        return this.numbers(place, TIMESTAMP, (value: Date) => value.getTime());
      case "bytes": {
        const leaf = this.leaf(place, { type: "BYTE_ARRAY" });
        return (value, repetition) => leaf.present(repetition).bytes(value as Uint8Array);
      }
      default:
        return this.nested(place, node) ?? this.json(place);
    }
  }

  private decimal(place: Place, scale: number, isWide: boolean): Write {
    const precision = isWide ? WIDE_DECIMAL_DIGITS : DECIMAL_DIGITS;
    const type: Annotations = {
      ...(isWide ? { type: "FIXED_LEN_BYTE_ARRAY", type_length: INT128_BYTES } : { type: "INT64" }),
      converted_type: "DECIMAL",
      logical_type: { type: "DECIMAL", scale, precision },
      scale,
      precision,
    };
    if (!isWide) return this.numbers(place, type, (value: number) => toScaled(value, scale));
    const leaf = this.leaf(place, type);
    return (value, repetition) => leaf.present(repetition).int128(wideToScaled(value as string, scale));
  }

  /** Undefined for what Parquet has no type for: unions, recursion, and groups of nothing. */
  private nested(place: Place, node: SchemaNode): Write | undefined {
    if (node.kind === "array" || node.kind === "set") {
      return this.repeated(place, LIST, "list", 1, (inner) => this.field(inner, columnOf(node.item, "element")));
    }
    if (node.kind === "record") return this.map(place, { kind: "string" }, node.value);
    if (node.kind === "map") return this.map(place, node.key, node.value);
    if (node.kind === "object" && node.fields.length > 0) {
      const columns = node.fields.map((field) => columnOf(field.node, field.name));
      return this.struct(place, columns, (object, index) => ownField(object, columns[index].name));
    }
    if (node.kind === "tuple" && node.items.length > 0 && node.rest === undefined) {
      const columns = node.items.map((item, index) => columnOf(item, `_${index + 1}`));
      return this.struct(place, columns, (items, index) => (items as unknown[])[index]);
    }
    return undefined;
  }

  private struct(place: Place, columns: Column[], member: (value: object, index: number) => unknown): Write {
    this.declare(place, { num_children: columns.length });
    const writes = columns.map((column) => this.field(place, column));
    return (value, repetition) => {
      for (let index = 0; index < writes.length; index++) writes[index](member(value as object, index), repetition);
    };
  }

  private map(place: Place, keyNode: SchemaNode, valueNode: SchemaNode): Write | undefined {
    const key = columnOf(keyNode, "key");
    if (key.mayBeEmpty) return undefined;
    const write = this.repeated(place, MAP, "key_value", 2, (inner) => {
      const writes = [key, columnOf(valueNode, "value")].map((column) => this.field(inner, column));
      return (pair, repetition) => {
        writes[0]((pair as unknown[])[0], repetition);
        writes[1]((pair as unknown[])[1], repetition);
      };
    });
    return (value, repetition) => write(Array.isArray(value) ? value : Object.entries(value as object), repetition);
  }

  private repeated(
    place: Place,
    kind: Annotations,
    name: string,
    width: number,
    itemAt: (inner: Place) => Write,
  ): Write {
    const depth = { definition: place.depth.definition + 1, repetition: place.depth.repetition + 1 };
    const inner: Place = { path: [...place.path, name], depth, repetition: "REPEATED" };
    this.declare(place, { ...kind, num_children: 1 });
    this.declare(inner, { num_children: width });
    const first = this.leaves.length;
    const write = itemAt(inner);
    const leaves = this.leaves.slice(first);
    return (value, repetition) => {
      const items = value as unknown[];
      if (items.length === 0) for (const leaf of leaves) leaf.levels(place.depth.definition, repetition);
      for (let index = 0; index < items.length; index++)
        write(items[index], index === 0 ? repetition : depth.repetition);
    };
  }

  private numbers(place: Place, type: Annotations, stored?: (value: never) => number): Write {
    const leaf = this.leaf(place, type, true);
    if (stored) return (value, repetition) => leaf.present(repetition).number(stored(value as never));
    return (value, repetition) => leaf.present(repetition).number(value as number);
  }

  private texts(place: Place, type: Annotations): Write {
    const leaf = this.leaf(place, type);
    return (value, repetition) => leaf.present(repetition).text(value as string);
  }

  private json(place: Place): Write {
    const write = this.texts(place, JSON_TEXT);
    return (value, repetition) => write(stringifyPlain(value as Plain), repetition);
  }

  private leaf(place: Place, type: Annotations, holdsNumbers = false): LeafWriter {
    const leaf = new LeafWriter(place.path, this.declare(place, type), place.depth, holdsNumbers);
    this.leaves.push(leaf);
    return leaf;
  }

  private declare({ path, repetition }: Place, annotations: Annotations): SchemaElement {
    const element = { ...annotations, name: path[path.length - 1], repetition_type: repetition };
    this.schema.push(element);
    return element;
  }
}

function integer(bitWidth: 32 | 64, unsigned: boolean): Annotations {
  const type = `INT${bitWidth}` as const;
  // Only the older annotation: the library gives the newer one's width a Thrift type that readers refuse.
  return unsigned ? { type, converted_type: `UINT_${bitWidth}` } : { type };
}
