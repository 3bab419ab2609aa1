/** A zod schema as Millrace sees it: plain data, read once, on which every emitter and format switches. */
export type SchemaNode = NodeKind & {
  /** On inputs only: zod may accept a value of another type here, so one that does not fit is left to zod. */
  readonly lenient?: "coerce" | "catch";
};

type NodeKind =
  /** With `places`, a wide decimal. With `day`, a day of the calendar such as `2026-01-31`. */
  | { readonly kind: "string"; readonly places?: number; readonly day?: true }
  | { readonly kind: "int"; readonly format: "safeint" | "int32" | "uint32" }
  /** Finite, unless the schema lists an infinity. With `places`, a decimal. */
  | {
      readonly kind: "float";
      readonly format: "float64" | "float32";
      readonly infinite?: true;
      readonly places?: number;
    }
  | { readonly kind: "bigint"; readonly format: "bigint" | "int64" | "uint64" }
  | { readonly kind: "boolean" }
  | { readonly kind: "date" }
  | { readonly kind: "bytes" }
  | { readonly kind: "null" }
  /** Enums, literals, and unions of nothing else. */
  | { readonly kind: "enum"; readonly values: readonly Literal[] }
  /** `inner` or null, undefined, or either. `inner` is never another `maybe`. */
  | { readonly kind: "maybe"; readonly inner: SchemaNode; readonly nullable: boolean; readonly optional: boolean }
  /** On inputs only, `rest` describes the undeclared fields that zod must see, and `strict` says that it refuses them. */
  | {
      readonly kind: "object";
      readonly fields: readonly FieldNode[];
      readonly rest?: SchemaNode;
      readonly strict?: true;
    }
  | { readonly kind: "tuple"; readonly items: readonly SchemaNode[]; readonly rest?: SchemaNode }
  | { readonly kind: "array"; readonly item: SchemaNode }
  | { readonly kind: "set"; readonly item: SchemaNode }
  | { readonly kind: "record"; readonly key: SchemaNode; readonly value: SchemaNode }
  | { readonly kind: "map"; readonly key: SchemaNode; readonly value: SchemaNode }
  | { readonly kind: "union"; readonly options: readonly SchemaNode[]; readonly discriminator?: string }
  /** On inputs only: any value, which zod alone judges. */
  | { readonly kind: "unknown"; readonly preprocess?: Preprocess }
  /** A recursive type: `definitions[index]` of the same tree. Never the root. */
  | { readonly kind: "reference"; readonly index: number };

export type Literal = string | number | boolean | bigint;

/** What a text cell must know of a `z.preprocess()`. */
export interface Preprocess {
  /** The schema that follows the function. */
  readonly target: SchemaNode;
  /** Whether the function and that schema accept a value. */
  takes(value: unknown): boolean;
}

export interface FieldNode {
  readonly name: string;
  readonly node: SchemaNode;
}

export interface SchemaTree {
  readonly root: SchemaNode;
  readonly definitions: readonly SchemaNode[];
  /** True when zod has more to do than the tree says: checks, refinements, defaults or transforms. */
  readonly needsZod: boolean;
  /** True when zod may return another value than it was given: defaults, transforms, `trim()` and the like. */
  readonly rewrites?: boolean;
  readonly hasDecimals?: true;
  /** The path of the first transform. The tree describes what goes into it. */
  readonly transform?: string;
  /** True for a schema whose transforms were taken out, since it describes what a job emits. */
  readonly afterTransforms?: boolean;
}

/** The node itself, or the definition that it refers to. */
export function resolveNode(node: SchemaNode, tree: SchemaTree): SchemaNode {
  return node.kind === "reference" ? tree.definitions[node.index] : node;
}

/** The nodes directly within a node. A reference is not followed. */
export function childrenOf(node: SchemaNode): readonly SchemaNode[] {
  if ("inner" in node) return [node.inner];
  if ("item" in node) return [node.item];
  if ("key" in node) return [node.key, node.value];
  if ("options" in node) return node.options;
  if (node.kind !== "object" && node.kind !== "tuple") return [];
  const parts = node.kind === "object" ? node.fields.map((field) => field.node) : node.items;
  return node.rest ? [...parts, node.rest] : parts;
}

/** Undefined unless the node is a decimal, of either kind. */
export function placesOf(node: SchemaNode): number | undefined {
  return node.kind === "float" || node.kind === "string" ? node.places : undefined;
}

export function isOptional(node: SchemaNode): boolean {
  return node.kind === "maybe" && node.optional;
}

/** Whether zod may accept an object that lacks this field. */
export function mayBeLeftOut(node: SchemaNode): boolean {
  return isOptional(node) || node.lenient === "catch" || (node.kind === "maybe" ? node.inner : node).kind === "unknown";
}

export function isIdentifier(name: string): boolean {
  return /^[A-Za-z_$][\w$]*$/.test(name);
}

/** Such as `V2.count` or `V2["a-b"]`. */
export function fieldPath(path: string, name: string): string {
  return isIdentifier(name) ? `${path}.${name}` : `${path}[${JSON.stringify(name)}]`;
}
