import { expect, test } from "vitest";
import * as z from "zod";
import { afterTransforms, readSchema } from "../../dsl/read-schema.js";

const int = { kind: "int", format: "safeint" };

test.each([
  ["z.int()", z.int()],
  ["z.number().int()", z.number().int()],
  ["z.int32()", z.int32()],
  ["z.uint64()", z.uint64()],
  ["an enum", z.enum(["a", "b"])],
  ["a brand", z.string().brand("id")],
  ["a description", z.string().describe("a name")],
  ["bytes", z.instanceof(Uint8Array)],
  ["z.json()", z.json()],
  ["a discriminated union", z.discriminatedUnion("t", [z.object({ t: z.literal(1) }), z.object({ t: z.literal(2) })])],
])("%s never needs zod at run time", (_, schema) => {
  expect(readSchema(schema, "V2").needsZod).toBe(false);
});

test.each([
  ["a format", z.email()],
  ["a bound", z.object({ n: z.int().min(1) })],
  ["a refinement", z.enum(["a", "b"]).refine((value) => value === "a")],
  ["refined bytes", z.instanceof(Uint8Array).refine((bytes) => bytes.length > 0)],
  ["a default", z.int().default(1)],
  ["a transform", z.string().transform(Number)],
])("%s is left to zod", (_, schema) => {
  expect(readSchema(schema, "V2").needsZod).toBe(true);
});

test("null, undefined and literals are gathered out of nested unions", () => {
  const schema = z.union([z.literal("a"), z.union([z.int().nullable(), z.literal(["b", undefined])])]);
  expect(readSchema(schema, "V2").root).toEqual({
    kind: "maybe",
    nullable: true,
    optional: true,
    inner: { kind: "union", options: [{ kind: "enum", values: ["a", "b"] }, int] },
  });
});

test("a recursive type refers to its definition", () => {
  const Tree = z.object({
    get children() {
      return z.array(Tree);
    },
  });
  const { root, definitions } = readSchema(Tree, "V2");
  expect(root).toEqual({
    kind: "object",
    fields: [{ name: "children", node: { kind: "array", item: { kind: "reference", index: 0 } } }],
  });
  expect(definitions).toEqual([root]);
});

const endless = () => z.lazy(() => z.array(endless()));

test.each([
  [z.object({ meta: z.any() }), /V2\.meta is z\.any\(\).*z\.json\(\)/],
  [z.object({ "a-b": z.array(z.symbol()) }), /V2\["a-b"\]\[\] is z\.symbol\(\).*z\.string\(\)/],
  [z.instanceof(URL), /V2 is z\.instanceof\(URL\).*z\.object\(\)/],
  [z.looseObject({}), /V2 is an object with undeclared fields.*z\.record\(\)/],
  [z.string().and(z.email()), /V2 is z\.intersection\(\).*extend/],
  [afterTransforms(z.string().transform(Number)), /V2 is a transform of an unknown type.*\.pipe\(/],
  [z.object({ ["__proto__"]: z.int().default(1) }), /zod drops V2\.__proto__/],
  [endless(), /nests more than 500 schemas/],
  [z.string, /V2 must be a zod 4 schema/],
])("a schema that cannot be encoded is refused with its path and what to use (%#)", (schema, message) => {
  expect(() => readSchema(schema, "V2", "shuffle")).toThrow(message);
});
