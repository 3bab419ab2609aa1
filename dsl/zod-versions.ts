/** What Millrace asks of zod that only its later 4.x releases have. */
import * as z from "zod";

type Schema = z.core.$ZodType;

/** The members of a schema's definition that hold other schemas: one, a list, or an object's shape. */
const PARTS = [
  "shape",
  "catchall",
  "element",
  "items",
  "rest",
  "keyType",
  "valueType",
  "options",
  "left",
  "right",
  "innerType",
];

const later: Partial<Pick<typeof z, "compile" | "validate">> = z;

/** A faster copy of the schema, from zod 4.6. */
export function compiledSchema<Given extends z.ZodType>(schema: Given): Given {
  return later.compile?.(schema) ?? schema;
}

export const isValid: (schema: Schema, value: unknown) => boolean =
  later.validate ?? ((schema, value) => z.safeParse(schema, value).success);

/** The schema with each pipe replaced by its output side, as `z.output` gives it. */
export function outputSideOf(root: z.ZodType): z.ZodType {
  const made = new Map<Schema, Schema | undefined>();
  const visit = (schema: Schema): Schema => {
    // A schema that is known and has no result yet contains itself.
    if (made.has(schema)) return made.get(schema) ?? z.lazy(() => made.get(schema) as Schema);
    made.set(schema, undefined).set(schema, rewrite(schema));
    return made.get(schema) as Schema;
  };
  /** Gives the very same part if nothing in it changes. */
  const visitPart = (part: object): object => {
    if (isSchema(part)) return visit(part);
    const entries = Object.entries(part).map(([name, schema]) => [name, visit(schema), schema] as const);
    if (entries.every(([, after, before]) => after === before)) return part;
    return Array.isArray(part) ? entries.map(([, after]) => after) : Object.fromEntries(entries);
  };
  const rewrite = (schema: Schema): Schema => {
    const def = schema._zod.def as z.core.$ZodTypes["_zod"]["def"];
    if (def.type === "lazy") return z.lazy(() => visit((schema as z.core.$ZodLazy)._zod.innerType));
    if (def.type === "pipe") {
      const out = visit(def.out) as z.ZodType;
      return def.checks?.length ? out.check(...(def.checks as z.core.$ZodCheck<unknown>[])) : out;
    }
    const parts = PARTS.map((name) => [name, Reflect.get(def, name)]).filter(([, part]) => part);
    const changed = parts
      .map(([name, part]) => [name, visitPart(part), part])
      .filter(([, after, before]) => after !== before);
    if (changed.length === 0) return schema;
    // A prefault is a value of the input side.
    return def.type === "prefault" ? visit(def.innerType) : z.clone(schema, { ...def, ...Object.fromEntries(changed) });
  };
  return visit(root) as z.ZodType;
}

export function isSchema(value: unknown): value is z.ZodType {
  return typeof (value as Partial<Schema> | null | undefined)?._zod?.def?.type === "string";
}
