/** Copies values as far as their schema describes them: undeclared fields, which may lead anywhere, are not followed. */
import { placesOf, resolveNode, type SchemaNode, type SchemaTree } from "../../dsl/schema-node.js";
import { setField } from "./fields.js";
import * as is from "./is.js";

/** A rough count of the memory that copies take. */
export interface Tally {
  bytes: number;
}

export type Copier = (value: unknown, tally?: Tally) => unknown;

const UNCOUNTED: Tally = { bytes: 0 };
const OBJECT_BYTES = 48;
const PRIMITIVE_BYTES = 16;

type DecimalChange = (value: number | string, places: number) => unknown;

/** The value must fit the schema. `change` gives what takes each decimal's place. */
export function copierOf(tree: SchemaTree, change?: DecimalChange): Copier {
  const root = new Place([tree.root], tree, change);
  return (value, tally = UNCOUNTED) => root.copy(value, tally);
}

/** A place in a value, with every schema that may hold there: several under a union. */
class Place {
  private readonly nodes: readonly SchemaNode[];
  private readonly children = new Map<string | number, Place>();
  private readonly fields: readonly string[];
  /** Whether fields that no object declares belong to the value all the same. */
  private readonly open: boolean;

  constructor(
    nodes: readonly SchemaNode[],
    private readonly tree: SchemaTree,
    private readonly change?: DecimalChange,
  ) {
    const options = (node: SchemaNode): SchemaNode[] => {
      if (node.kind === "maybe") return options(node.inner);
      if (node.kind === "reference") return options(resolveNode(node, tree));
      return node.kind === "union" ? node.options.flatMap(options) : [node];
    };
    this.nodes = [...new Set(nodes.flatMap(options))];
    const objects = this.nodes.filter((node) => node.kind === "object");
    this.fields = [...new Set(objects.flatMap(({ fields }) => fields.map(({ name }) => name)))];
    this.open = this.nodes.some((node) => node.kind !== "map" && entryOf(node) !== undefined);
  }

  copy(value: unknown, tally: Tally): unknown {
    if (typeof value !== "object" || value === null) {
      tally.bytes += typeof value === "string" ? PRIMITIVE_BYTES + 2 * value.length : PRIMITIVE_BYTES;
      return this.change ? this.changed(value, this.change) : value;
    }
    tally.bytes += OBJECT_BYTES;
    if (value instanceof Date) return new Date(value);
    if (value instanceof Uint8Array) {
      tally.bytes += value.length;
      return new Uint8Array(value);
    }
    if (Array.isArray(value)) return value.map((item, index) => this.item(index).copy(item, tally));
    if (value instanceof Set) return new Set(this.copy([...value], tally) as unknown[]);
    if (value instanceof Map) {
      const [keys, values] = [this.child("keys", keyOf), this.child("values", entryOf)];
      return new Map([...value].map(([key, item]) => [keys.copy(key, tally), values.copy(item, tally)]));
    }
    return this.copyFields(value as Record<string, unknown>, tally);
  }

  /** Under a union, the first option that takes the value says whether it is a decimal. */
  private changed(value: unknown, change: DecimalChange): unknown {
    const option = this.nodes.find((node) => {
      if (node.kind === "string")
        return (node.day ? is.day : node.places === undefined ? is.string : is.decimalText)(value);
      return node.kind === "int" ? is.int(value) : node.kind === "float" && is.float(value);
    });
    const places = option && placesOf(option);
    return places === undefined ? value : change(value as number | string, places);
  }

  private copyFields(value: Record<string, unknown>, tally: Tally): object {
    const copy: Record<string, unknown> = {};
    for (const name of this.fields) {
      // A class's getters satisfy a schema too.
      const field = Object.hasOwn(value, name) || !(name in Object.prototype) ? value[name] : undefined;
      if (field !== undefined) setField(copy, name, this.field(name).copy(field, tally));
    }
    if (!this.open && this.nodes.length === 1) return copy;
    for (const name of Object.keys(value).filter((name) => !this.fields.includes(name))) {
      // The presence of an undeclared field can decide which option of a union applies.
      setField(copy, name, this.open ? this.child("values", entryOf).copy(value[name], tally) : null);
    }
    return copy;
  }

  private item(index: number): Place {
    const inTuple = this.nodes.some((node) => node.kind === "tuple" && index < node.items.length);
    return this.child(inTuple ? index : "items", (node) => {
      if (node.kind === "unknown") return node;
      if (node.kind === "tuple") return node.items[index] ?? node.rest;
      return node.kind === "array" || node.kind === "set" ? node.item : undefined;
    });
  }

  private field(name: string): Place {
    return this.child(
      `.${name}`,
      (node) => (node.kind === "object" && node.fields.find((field) => field.name === name)?.node) || entryOf(node),
    );
  }

  /** Made on first use, since a schema may be recursive. */
  private child(name: string | number, within: (node: SchemaNode) => SchemaNode | undefined): Place {
    const known = this.children.get(name);
    if (known) return known;
    const child = new Place(
      this.nodes.flatMap((node) => within(node) ?? []),
      this.tree,
      this.change,
    );
    this.children.set(name, child);
    return child;
  }
}

function keyOf(node: SchemaNode): SchemaNode | undefined {
  return node.kind === "map" ? node.key : undefined;
}

function entryOf(node: SchemaNode): SchemaNode | undefined {
  if (node.kind === "unknown") return node;
  if (node.kind === "object") return node.rest;
  return node.kind === "map" || node.kind === "record" ? node.value : undefined;
}
