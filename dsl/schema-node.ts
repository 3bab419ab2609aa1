/** A zod schema as Millrace sees it: plain data, read once, on which every emitter and format switches. */
export type SchemaNode =
  | { readonly kind: "string" }
  | { readonly kind: "int"; readonly format: "safeint" | "int32" | "uint32" }
  | { readonly kind: "float"; readonly format: "float64" | "float32" }
  | { readonly kind: "bigint"; readonly format: "bigint" | "int64" | "uint64" }
  | { readonly kind: "boolean" }
  | { readonly kind: "date" }
  | { readonly kind: "bytes" }
  | { readonly kind: "null" }
  /** Enums, literals, and unions of nothing else. */
  | { readonly kind: "enum"; readonly values: readonly Literal[] }
  /** `inner` or null, undefined, or either. `inner` is never another `maybe`. */
  | { readonly kind: "maybe"; readonly inner: SchemaNode; readonly nullable: boolean; readonly optional: boolean }
  | { readonly kind: "object"; readonly fields: readonly FieldNode[] }
  | { readonly kind: "tuple"; readonly items: readonly SchemaNode[]; readonly rest?: SchemaNode }
  | { readonly kind: "array"; readonly item: SchemaNode }
  | { readonly kind: "set"; readonly item: SchemaNode }
  | { readonly kind: "record"; readonly key: SchemaNode; readonly value: SchemaNode }
  | { readonly kind: "map"; readonly key: SchemaNode; readonly value: SchemaNode }
  | { readonly kind: "union"; readonly options: readonly SchemaNode[]; readonly discriminator?: string }
  /** A recursive type: `definitions[index]` of the same tree. Never the root. */
  | { readonly kind: "reference"; readonly index: number };

export type Literal = string | number | boolean | bigint;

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
  /** The path of the first transform. The tree describes what goes into it. */
  readonly transform?: string;
}

/** The node itself, or the definition that it refers to. */
export function resolveNode(node: SchemaNode, tree: SchemaTree): SchemaNode {
  return node.kind === "reference" ? tree.definitions[node.index] : node;
}

export function isOptional(node: SchemaNode): boolean {
  return node.kind === "maybe" && node.optional;
}

export function isIdentifier(name: string): boolean {
  return /^[A-Za-z_$][\w$]*$/.test(name);
}

/** Such as `V2.count` or `V2["a-b"]`. */
export function fieldPath(path: string, name: string): string {
  return isIdentifier(name) ? `${path}.${name}` : `${path}[${JSON.stringify(name)}]`;
}
