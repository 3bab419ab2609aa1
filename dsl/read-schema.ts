/** Reads zod's schemas into a plain tree. */
import type * as z from "zod";
import {
  type Alternative,
  allOf,
  anyOf,
  NULL_NODE,
  UNKNOWN_NODE,
  withOtherFields,
  withoutUndefined,
} from "./combine-nodes.js";
import { DeclarationError } from "./declaration-error.js";
import { fieldPath, type Literal, type SchemaNode, type SchemaTree } from "./schema-node.js";
import { isSchema, isValid, outputSideOf } from "./zod-versions.js";

type Schema = z.core.$ZodType;
type Definition = z.core.$ZodTypes["_zod"]["def"];

/** Schemas within schemas, wrappers such as `optional` included. */
const MAX_SCHEMA_DEPTH = 500;
const CONTAINERS = new Set(["object", "tuple", "array", "set", "record", "map"]);
const DESCRIBE_IT = "Describe its shape with z.object(), or use z.json() for any JSON value.";
const ADVICE: Readonly<Record<string, string>> = {
  any: DESCRIBE_IT,
  unknown: DESCRIBE_IT,
  undefined: "Use z.null(), or make another schema .optional().",
  void: "Use z.null().",
  never: "Leave it out, or use z.null().",
  nan: "Use z.number().nullable(), with null for a missing number.",
  symbol: "Use z.string() or z.enum().",
  file: "Use z.instanceof(Uint8Array) for its bytes.",
  promise: "Await the value, and declare the schema of the result.",
  intersection: "Join objects with .extend() or z.object({ ...a.shape, ...b.shape }).",
};
const INFINITE_NODE: SchemaNode = { kind: "float", format: "float64", infinite: true };

/** An input's schema may be any that zod has. The others must be encodable, and a shuffle's has its defaults filled. */
export type SchemaUse = "input" | "output" | "shuffle";

interface CheckDefinition {
  readonly check: string;
  readonly format?: string;
  readonly fn?: unknown;
  readonly params?: { readonly decimalPlaces?: number };
}

/** The checks that generated code makes itself. */
interface Marks {
  readonly formats: string[];
  places?: number;
  day?: true;
}

const outputSchemas = new WeakSet<Schema>();

/** Describes the values that `schema` accepts, or throws a `DeclarationError` whose path starts with `label`. */
export function readSchema(schema: z.ZodType, label: string, use: SchemaUse = "input"): SchemaTree {
  return new SchemaReader(use).tree(schema, label);
}

/** The schema of what comes out of `schema`, so that a value that was read with it can be emitted as it is. */
export function afterTransforms(schema: z.ZodType): z.ZodType {
  try {
    if (readSchema(schema, "").transform === undefined) return schema;
  } catch (error) {
    // Generation refuses it later, under its proper label.
    if (error instanceof DeclarationError) return schema;
    throw error;
  }
  const output = outputSideOf(schema);
  outputSchemas.add(output);
  return output;
}

class SchemaReader {
  private readonly definitions: SchemaNode[] = [];
  private readonly indexes = new Map<Schema, number>();
  private readonly open = new Set<Schema>();
  private depth = 0;
  /** How many of the schemas so far have something for zod to check. */
  private checks = 0;
  private rewrites = false;
  private hasDecimals = false;
  private transform?: string;
  private protoField?: string;

  constructor(private readonly use: SchemaUse) {}

  tree(schema: Schema, label: string): SchemaTree {
    const node = this.node(schema, label);
    const { definitions, rewrites, transform, protoField } = this;
    if (rewrites && protoField) {
      throw new DeclarationError(`zod drops ${protoField} when it applies defaults or transforms. Rename the field.`);
    }
    return {
      root: node.kind === "reference" ? inPlaceOf(node, definitions[node.index]) : node,
      definitions,
      needsZod: this.checks > 0 || rewrites,
      ...(rewrites && { rewrites }),
      ...(this.hasDecimals && { hasDecimals: true }),
      ...(transform !== undefined && { transform }),
      ...(outputSchemas.has(schema) && { afterTransforms: true }),
    };
  }

  /** Every cycle passes through a container, so only containers become definitions. */
  private node(schema: Schema, path: string): SchemaNode {
    if (!isSchema(schema)) throw new DeclarationError(`${path} must be a zod 4 schema, such as z.string().`);
    if (this.open.has(schema) && !this.indexes.has(schema)) this.indexes.set(schema, this.indexes.size);
    if (!this.indexes.has(schema)) {
      if (++this.depth > MAX_SCHEMA_DEPTH) {
        throw new DeclarationError(
          `${path.slice(0, 80)} nests more than ${MAX_SCHEMA_DEPTH} schemas. A recursive schema must refer to itself, not build a copy.`,
        );
      }
      if (CONTAINERS.has(schema._zod.def.type)) this.open.add(schema);
      const node = this.coerced(schema, this.describe(schema, path));
      this.open.delete(schema);
      this.depth--;
      const index = this.indexes.get(schema);
      if (index === undefined) return node;
      this.definitions[index] = node;
    }
    return { kind: "reference", index: this.indexes.get(schema) as number };
  }

  private coerced(schema: Schema, node: SchemaNode): SchemaNode {
    if (this.use !== "input" || !(schema._zod.def as { coerce?: boolean }).coerce) return node;
    this.rewrites = true;
    return { ...node, lenient: "coerce" };
  }

  private describe(schema: Schema, path: string): SchemaNode {
    const def = schema._zod.def as Definition;
    const { formats, places, day } = this.readChecks(def);
    switch (def.type) {
      case "template_literal":
        this.checks++;
        return { kind: "string" };
      case "string":
        return { kind: "string", ...(places !== undefined ? { places } : day && { day }) };
      case "boolean":
      case "date":
      case "null":
        return { kind: def.type };
      case "number": {
        const format = (["int32", "uint32", "safeint"] as const).find((name) => formats.includes(name));
        if (places !== undefined) return { kind: "float", format: "float64", places };
        if (format) return { kind: "int", format };
        return { kind: "float", format: formats.includes("float32") ? "float32" : "float64" };
      }
      case "bigint":
        return {
          kind: "bigint",
          format: (["int64", "uint64"] as const).find((name) => formats.includes(name)) ?? "bigint",
        };
      case "enum":
      case "literal":
        return this.union([schema], path);
      case "union":
        if (def.inclusive === false && !("discriminator" in def)) this.checks++;
        return this.union(def.options, path, "discriminator" in def ? String(def.discriminator) : undefined);
      case "optional":
        return anyOf([this.node(def.innerType, path), undefined]);
      case "nullable":
        return anyOf([this.node(def.innerType, path), NULL_NODE]);
      case "nonoptional":
        return withoutUndefined(this.node(def.innerType, path));
      case "default":
      case "prefault": {
        this.rewrites = true;
        const inner = this.node(def.innerType, path);
        return this.use === "shuffle" ? withoutUndefined(inner) : anyOf([inner, undefined]);
      }
      case "readonly":
        return this.node(def.innerType, path);
      case "lazy":
        return this.node((schema as z.core.$ZodLazy)._zod.innerType, path);
      case "pipe":
        return this.pipe(schema, def, path);
      case "object":
        return this.object(def, path);
      case "tuple": {
        const items = def.items.map((item, index) => this.node(item, `${path}[${index}]`));
        return { kind: "tuple", items, ...(def.rest && { rest: this.node(def.rest, `${path}[]`) }) };
      }
      case "array":
        return { kind: "array", item: this.node(def.element, `${path}[]`) };
      case "set":
        return { kind: "set", item: this.node(def.valueType, `${path}[]`) };
      case "record":
      case "map":
        return this.dictionary(def, path);
      case "custom":
        return this.bytes(schema, path);
      case "intersection":
        this.checks++;
        return allOf(this.node(def.left, path), this.node(def.right, path)) ?? this.leftToZod(def, path);
      case "catch": {
        this.rewrites = true;
        const inner = this.node(def.innerType, path);
        return this.use === "input" ? { ...inner, lenient: "catch" } : inner;
      }
      case "transform":
        this.transform ??= path;
        return this.unknown(
          path,
          "a transform of an unknown type",
          "Say what it gives, as in .transform(…).pipe(z.date()).",
        );
      default:
        return this.leftToZod(def, path);
    }
  }

  private leftToZod({ type }: Definition, path: string): SchemaNode {
    return this.unknown(path, `z.${type}()`, ADVICE[type] ?? "Use a schema of plain data.");
  }

  /** For a schema that can be read, since zod judges its values, but not written. */
  private unknown(path: string, what: string, advice: string): SchemaNode {
    if (this.use !== "input") throw new DeclarationError(`${path} is ${what}, which cannot be encoded. ${advice}`);
    this.checks++;
    this.rewrites = true;
    return UNKNOWN_NODE;
  }

  private pipe(schema: Schema, def: z.core.$ZodPipeDef, path: string): SchemaNode {
    this.unknown(path, "a transform", "Declare the job with defineJob(), which takes what the transform gives.");
    this.transform ??= path;
    const first = this.node(def.in, path);
    if (def.in._zod.def.type !== "transform") return first;
    const target = this.node(def.out, path);
    const takes = (value: unknown): boolean => {
      try {
        return isValid(schema, value);
      } catch {
        return false;
      }
    };
    const inner: SchemaNode = { kind: "unknown", preprocess: { target, takes } };
    return target.kind === "maybe" ? { ...target, inner, lenient: "coerce" } : inner;
  }

  /** Notes the checks that only zod can make, and returns the others. */
  private readChecks(def: Definition): Marks {
    const own = "check" in def && def.type !== "custom" ? [def] : [];
    const all = [...own, ...(def.checks ?? []).map((check) => check._zod.def)] as CheckDefinition[];
    const marks: Marks = { formats: [] };
    // After `trim()` or the like, only zod knows the text that must be a day.
    const isOverwritten = all.some(({ check }) => check === "overwrite");
    for (const { check, format = "", fn, params } of all) {
      if (check === "number_format" || check === "bigint_format") marks.formats.push(format);
      else if (params?.decimalPlaces !== undefined) marks.places = params.decimalPlaces;
      else if (format === "date" && fn === undefined && !isOverwritten) marks.day = true;
      else if (check === "overwrite" || format === "url") this.rewrites = true;
      else if (check !== "describe" && check !== "meta") this.checks++;
    }
    if (new Set(marks.formats).size + Number(marks.places !== undefined) + Number(marks.day ?? false) > 1)
      this.checks++;
    this.hasDecimals ||= marks.places !== undefined;
    return marks;
  }

  private union(options: readonly Schema[], path: string, discriminator?: string): SchemaNode {
    const checksBefore = this.checks;
    const alternatives = options.flatMap((option): Alternative[] => {
      const type = isSchema(option) ? option._zod.def.type : undefined;
      if (type === "undefined") return [undefined];
      if (type !== "enum" && type !== "literal") return [this.node(option, path)];
      this.readChecks(option._zod.def as Definition);
      return [...(option._zod.values ?? [])].map((value) => this.literal(value, path));
    });
    if (alternatives.every((node) => node === undefined)) {
      return this.unknown(path, "a choice of no values", "Use z.null().");
    }
    const node = anyOf(alternatives, discriminator);
    if (this.use !== "input" || discriminator !== undefined || this.checks === checksBefore) return node;
    // A check can rule an option out, so only zod knows which fields to keep.
    const objects = alternatives.filter((option) => option !== undefined && CONTAINERS.has(option.kind));
    if (objects.length < 2) return node;
    this.rewrites = true;
    return withOtherFields(node);
  }

  private literal(value: unknown, path: string): Alternative {
    if (value === undefined) return undefined;
    if (value === null) return NULL_NODE;
    if (typeof value === "symbol" || Number.isNaN(value)) {
      return this.unknown(path, `the literal ${String(value)}`, "Use a string or a number.");
    }
    if (typeof value !== "number" || Number.isFinite(value)) return { kind: "enum", values: [value as Literal] };
    this.checks++;
    return INFINITE_NODE;
  }

  private object(def: z.core.$ZodObjectDef, path: string): SchemaNode {
    const fields = Object.entries(def.shape).map(([name, field]) => {
      if (name === "__proto__") this.protoField = fieldPath(path, name);
      return { name, node: this.node(field, fieldPath(path, name)) };
    });
    if (def.catchall === undefined) return { kind: "object", fields };
    if (def.catchall._zod.def.type === "never") {
      this.checks++;
      return { kind: "object", fields, ...(this.use === "input" && { rest: UNKNOWN_NODE, strict: true }) };
    }
    this.unknown(path, "an object with undeclared fields", "Use z.object(), and put the other fields in a z.record().");
    return { kind: "object", fields, rest: this.node(def.catchall, `${path}{}`) };
  }

  private dictionary(def: z.core.$ZodRecordDef | z.core.$ZodMapDef, path: string): SchemaNode {
    const key = this.node(def.keyType, `${path}{key}`);
    if (def.type === "record") {
      if (def.mode === "loose") return this.unknown(path, "a loose record", "Use z.record().");
      // A record's keys are stored as the strings that they are, so any narrower key is zod's to check.
      if (key.kind !== "string" || key.day || key.places !== undefined) this.checks++;
    }
    return { kind: def.type, key, value: this.node(def.valueType, `${path}{}`) };
  }

  private bytes(schema: Schema, path: string): SchemaNode {
    const type = schema._zod.bag.Class as { name?: string } | undefined;
    if (type === Uint8Array) return { kind: "bytes" };
    // A refined or described copy does not keep the class.
    if (schema._zod.parent) return this.bytes(schema._zod.parent, path);
    return this.unknown(
      path,
      type ? `z.instanceof(${type.name})` : "z.custom()",
      "Use z.instanceof(Uint8Array) for bytes (a Buffer is one), or describe its data with z.object().",
    );
  }
}

/** A definition, as lenient as the reference to it. */
function inPlaceOf({ lenient }: SchemaNode, definition: SchemaNode): SchemaNode {
  return lenient === undefined ? definition : { ...definition, lenient };
}
