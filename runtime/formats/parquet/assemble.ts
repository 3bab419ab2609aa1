/** Matches a file's columns with the declared schema, and puts nested values together from their leaves. */

import { columnOf } from "../../../dsl/columns.js";
import { placesOf, resolveNode, type SchemaNode, type SchemaTree } from "../../../dsl/schema-node.js";
import { UsageError } from "../../base/index.js";
import { matchNames, parsePlain } from "../../codec/index.js";
import { conversionOf, READABLE_AS, type Wanted } from "./conversions.js";
import type { Depth } from "./decode-page.js";
import { LeafReader } from "./leaf-reader.js";
import { layoutOf, leafTypeOf } from "./leaf-type.js";
import { LegacyCalendar } from "./legacy-calendar.js";
import { DEFAULT_PARSERS, decodeVariantColumn, type FileMetaData, type SchemaTree as FileNode } from "./library.js";
import { objectReaderOf } from "./object-reader.js";

/** Reads the next value of one node, and moves all the leaves under it. */
export type Read = () => unknown;

/** Undefined where the schema does not say, and the file's own types are used. */
type Declared = SchemaNode | undefined;

type Member = readonly [name: string, column: FileNode, declared: Declared];

export const ROOT: Depth = { definition: 0, repetition: 0 };
/** Levels are kept in bytes. */
const MAX_LEVEL = 255;
const STRING: SchemaNode = { kind: "string" };
const VARIANT_PARSERS = {
  ...DEFAULT_PARSERS,
  jsonFromBytes: (bytes: Uint8Array) => parsePlain(String(Buffer.from(bytes))),
};

const DECLARATIONS: Readonly<Record<Wanted, string>> = {
  string: "z.string()",
  int: "z.int()",
  float: "z.number()",
  bigint: "z.bigint()",
  boolean: "z.boolean()",
  date: "z.date()",
  bytes: "z.instanceof(Uint8Array)",
  nested: "an object or array, for JSON",
  any: "a union",
};

export class Assembler {
  /** The physical columns that the schema needs. */
  readonly leaves: LeafReader[] = [];

  constructor(
    private readonly path: string,
    private readonly footer: FileMetaData,
    private readonly tree: SchemaTree,
  ) {}

  missing(parent: FileNode, name: string): UsageError {
    const names = parent.children.map(({ element }) => element.name).join(", ");
    return new UsageError(
      `${this.path} has no column "${[...parent.path, name].join(".")}". It has: ${names}. ` +
        "Correct the schema, or add .optional() to the field if some files lack it.",
    );
  }

  field(node: FileNode, outer: Depth, declared: Declared): Read {
    const { repetition_type: repetition } = node.element;
    if (repetition === "REPEATED") {
      const item = this.itemOf(node, declared);
      return this.list(outer, (depth) => this.content(node, depth, item));
    }
    if (repetition !== "OPTIONAL") return this.content(node, outer, declared);
    const depth = { ...outer, definition: outer.definition + 1 };
    const [read, leaves] = this.withLeaves(() => this.content(node, depth, declared));
    if (node.children.length === 0) return read;
    return () => (leaves[0].reaches(depth.definition) ? read() : skip(leaves, null));
  }

  /** A value that is there. */
  private content(node: FileNode, depth: Depth, declared: Declared): Read {
    const layout = layoutOf(node);
    const wanted = this.resolve(declared);
    switch (layout.kind) {
      case "leaf":
        return this.leaf(node, depth, wanted);
      case "struct":
        return this.struct(node, depth, wanted);
      case "variant": {
        const read = this.struct(node, depth, undefined);
        return () => decodeVariantColumn(read(), VARIANT_PARSERS);
      }
      case "list": {
        const { item, repeated } = layout;
        const items = this.itemOf(node, wanted);
        return this.list(depth, (inner) =>
          item === repeated ? this.content(item, inner, items) : this.field(item, inner, items),
        );
      }
      case "map":
        return this.map(node, layout.repeated, depth, wanted);
    }
  }

  private leaf(node: FileNode, depth: Depth, declared: Declared): Read {
    if (depth.definition > MAX_LEVEL) throw this.misfit(node, `more than ${MAX_LEVEL} levels`, "nothing: omit it");
    const type = leafTypeOf(node.element);
    const wanted = wantedBy(declared);
    const isDecimal = declared !== undefined && placesOf(declared) !== undefined;
    const fits = wanted === "any" || READABLE_AS[type.kind].includes(wanted) || (isDecimal && type.kind === "integer");
    if (!fits && declared?.lenient !== "coerce") {
      throw this.misfit(
        node,
        `${type.kind} values`,
        READABLE_AS[type.kind].map((fit) => DECLARATIONS[fit]).join(" or "),
      );
    }
    const calendar = LegacyCalendar.of(this.footer, node.element);
    const leaf = new LeafReader(
      node,
      depth,
      conversionOf(node.element, type, fits ? wanted : "any", calendar, isDecimal),
    );
    this.leaves.push(leaf);
    return () => leaf.next();
  }

  private list(outer: Depth, itemAt: (depth: Depth) => Read): () => unknown[] {
    const depth = { definition: outer.definition + 1, repetition: outer.repetition + 1 };
    const [read, leaves] = this.withLeaves(() => itemAt(depth));
    const [first] = leaves;
    return () => {
      if (!first.reaches(depth.definition)) return skip(leaves, []);
      const items = new Array(first.itemsAt(depth.repetition));
      for (let index = 0; index < items.length; index++) items[index] = read();
      return items;
    };
  }

  private map(node: FileNode, { children: [key, value] }: FileNode, depth: Depth, declared: Declared): Read {
    const typed = declared?.kind === "map" || declared?.kind === "record" ? declared : undefined;
    if (declared && !typed && declared.kind !== "object") throw this.misfit(node, "maps", "z.record() or z.map()");
    const keyKind = key.children.length === 0 ? leafTypeOf(key.element).kind : undefined;
    if (declared && typed?.kind !== "map" && keyKind === undefined)
      throw this.misfit(node, "maps with nested keys", "z.map()");
    const givesPairs = typed?.kind === "map" || (declared === undefined && keyKind !== "text");
    // An object would spell a date or bytes in its own way, and a date in the local time zone.
    const asName = !givesPairs && keyKind !== undefined && READABLE_AS[keyKind].includes("string") ? STRING : undefined;
    const pairs = this.list(depth, (inner) => {
      const readKey = this.field(key, inner, typed?.kind === "map" ? typed.key : asName);
      const readValue = this.field(value, inner, typed?.value);
      return () => [readKey(), readValue()];
    });
    if (givesPairs) return pairs;
    return () => Object.fromEntries(pairs() as [string, unknown][]);
  }

  private struct(node: FileNode, depth: Depth, declared: Declared): Read {
    if (declared?.kind === "tuple" && declared.items.length === node.children.length) {
      const items = node.children.map((child, index) => this.field(child, depth, declared.items[index]));
      return () => items.map((read) => read());
    }
    const members = this.membersOf(node, declared);
    const names = members.map(([name]) => name);
    const reads = members.map(([, child, wanted]) => this.field(child, depth, wanted));
    return objectReaderOf(names, reads);
  }

  private membersOf(node: FileNode, declared: Declared): Member[] {
    if (declared === undefined || declared.kind === "record") {
      return node.children.map((child) => [child.element.name, child, declared?.value]);
    }
    if (declared.kind !== "object") throw this.misfit(node, "structs", "z.object()");
    const children = childrenFor(this.path, node, declared.fields);
    const members = declared.fields.flatMap(({ name, node: wanted }, index): Member[] => {
      const child = children[index];
      if (child === undefined && wanted.kind !== "maybe") throw this.missing(node, name);
      return child === undefined ? [] : [[name, child, wanted]];
    });
    const others = declared.rest ? node.children.filter((child) => !children.includes(child)) : [];
    members.push(...others.map((child): Member => [child.element.name, child, declared.rest]));
    // Only a leaf can tell whether the struct is null.
    return members.length > 0 ? members : this.membersOf(node, undefined).slice(0, 1);
  }

  private itemOf(node: FileNode, declared: Declared): Declared {
    const wanted = this.resolve(declared);
    if (wanted === undefined || wanted.kind === "tuple") return undefined;
    if (wanted.kind === "array" || wanted.kind === "set") return wanted.item;
    throw this.misfit(node, "lists", "z.array()");
  }

  private resolve(declared: Declared): Declared {
    const node = declared && resolveNode(declared.kind === "maybe" ? declared.inner : declared, this.tree);
    return node && ["union", "null", "unknown"].includes(node.kind) ? undefined : node;
  }

  private withLeaves(build: () => Read): [Read, LeafReader[]] {
    const before = this.leaves.length;
    return [build(), this.leaves.slice(before)];
  }

  private misfit(node: FileNode, holds: string, declaration: string): UsageError {
    return new UsageError(
      `${this.path}: column "${node.path.join(".")}" holds ${holds}, which do not fit the schema. ` +
        `Declare it as ${declaration}.`,
    );
  }
}

/** Each field's column, if it has one. */
export function childrenFor(
  path: string,
  { children }: FileNode,
  fields: readonly { readonly name: string }[],
): (FileNode | undefined)[] {
  const { places, repeated } = matchNames(
    fields.map(({ name }) => name),
    children.map(({ element }) => element.name),
  );
  if (repeated === undefined) return places.map((place) => children[place]);
  throw new UsageError(
    `${path} has more than one column like "${repeated}". Spell the field as the one that you want.`,
  );
}

function wantedBy(declared: Declared): Wanted {
  const type = declared && columnOf(declared, "").type;
  if (type === "plain") return declared?.kind === "enum" ? "any" : "nested";
  return type === undefined || type === "null" ? "any" : type;
}

function skip<Value>(leaves: readonly LeafReader[], value: Value): Value {
  for (const leaf of leaves) leaf.skip();
  return value;
}
