import { isDeepStrictEqual } from "node:util";
import fc from "fast-check";
import { expect, test } from "vitest";
import * as z from "zod";
import { readSchema } from "../../../dsl/read-schema.js";
import { typeText } from "../../../dsl/type-text.js";
import { input as csv } from "../../../runtime/formats/csv/index.js";
import { input as jsonl } from "../../../runtime/formats/jsonl/index.js";
import { fileOf, read } from "./support.js";

const seed = Number(process.env.TEST_SEED ?? 1);
const scale = Number(process.env.TEST_SCALE ?? 1);

const anyJson = fc.oneof(
  fc.constantFrom(null, true, false, 0, 1, 7, -2.5, 1e20, "", "a", "5", " b ", "true", [], {}, [1], { a: 1 }),
  fc.jsonValue({ maxDepth: 1 }).map((value) => JSON.parse(JSON.stringify(value))),
);
const text = fc.constantFrom("", "a", "abc", "5", " b ");
const whole = fc.integer({ min: -3, max: 9 });

/** A schema, and values of which most fit it. */
const kind = (schema, values) => ({ schema, values: fc.oneof({ arbitrary: values, weight: 12 }, anyJson) });

const leaves = fc.constantFrom(
  kind(z.string(), text),
  kind(z.string().trim().min(1), text),
  kind(z.int(), whole),
  kind(z.int().min(2), whole),
  kind(z.number(), fc.double({ noNaN: true, noDefaultInfinity: true })),
  kind(z.boolean(), fc.boolean()),
  kind(z.enum(["a", "abc"]), text),
  kind(z.unknown(), anyJson),
  kind(z.any(), anyJson),
  kind(z.json(), anyJson),
  kind(z.coerce.number(), fc.oneof(text, whole)),
  kind(z.coerce.string(), whole),
  kind(z.coerce.boolean(), text),
  kind(z.coerce.date(), fc.oneof(whole, fc.constant("2026-03-04T05:06:07Z"))),
  kind(z.stringbool(), fc.constantFrom("yes", "0")),
  kind(
    z.custom((value) => typeof value !== "string"),
    anyJson,
  ),
);

function objectsOf(inner) {
  const names = fc.shuffledSubarray(["a", "b", "c"], { minLength: 1 });
  return names.chain((declared) =>
    fc.tuple(fc.tuple(...declared.map(() => inner)), fc.nat(4), inner).map(([fields, mode, rest]) => {
      const each = (part) => Object.fromEntries(declared.map((name, index) => [name, fields[index][part]]));
      const object = z.object(each("schema"));
      const schema = [object, object, object.strict(), object.loose(), object.catchall(rest.schema)][mode];
      const values = fc.record(each("values"));
      return kind(
        schema,
        fc.oneof(values, values, fc.record({ ...each("values"), x: rest.values }, { requiredKeys: [] })),
      );
    }),
  );
}

let caughtAnEmpty = false;

function caught({ issues, input }) {
  caughtAnEmpty ||= input != null && isAboutEmpties(issues, input);
  return "caught";
}

function kinds(depth) {
  if (depth === 0) return leaves;
  const inner = kinds(depth - 1);
  const wrappers = [
    ({ schema, values }) => kind(schema.nullish(), values),
    ({ schema, values }) => kind(schema.nullable(), values),
    ({ schema, values }) => kind(schema.optional(), values),
    ({ schema, values }) => kind(schema.default("default"), values),
    ({ schema, values }) => kind(schema.catch(caught), values),
    ({ schema, values }) =>
      kind(
        schema.transform((value) => [value]),
        values,
      ),
    ({ schema, values }) =>
      kind(
        z.preprocess((value) => (Array.isArray(value) ? value[0] : value), schema),
        values,
      ),
    ({ schema, values }) => kind(z.array(schema), fc.array(values, { maxLength: 2 })),
    ({ schema, values }) => kind(z.tuple([schema, z.int()]), fc.tuple(values, whole)),
    ({ schema, values }) => kind(z.record(z.string(), schema), fc.record({ k: values })),
  ];
  return fc.oneof(
    inner,
    objectsOf(inner),
    { arbitrary: fc.tuple(inner, fc.constantFrom(...wrappers)).map(([part, wrap]) => wrap(part)), weight: 3 },
    fc.tuple(inner, inner).map(([a, b]) => kind(z.union([a.schema, b.schema]), fc.oneof(a.values, b.values))),
  );
}

/** Whether zod's only complaints are of a null or a missing value, which may stand for each other. */
function isAboutEmpties(issues, value) {
  return issues.every(({ path = [], errors, code }) => {
    const found = path.reduce((parent, step) => parent?.[step], value);
    return (
      found == null ||
      (code === "too_small" && Array.isArray(found)) ||
      errors?.some((option) => isAboutEmpties(option, found))
    );
  });
}

test("JSON lines accepts, refuses and returns what zod does", async () => {
  const counts = { accepted: 0, refused: 0 };
  for (const { schema, values } of fc.sample(fc.oneof(kinds(3), objectsOf(kinds(2))), { seed, numRuns: 120 * scale })) {
    const lines = fc.sample(values, { seed, numRuns: 40 }).map((value) => JSON.stringify(value));
    const result = await read(jsonl, fileOf(lines.join("\n")), { value: schema });
    const refused = new Set(result.bad.map(({ line }) => line));
    for (const [index, line] of lines.entries()) {
      const ours = refused.has(index + 1) ? "refused" : { data: result.values.shift() };
      caughtAnEmpty = false;
      const { success, data, error } = schema.safeParse(JSON.parse(line));
      counts[success ? "accepted" : "refused"]++;
      if (isDeepStrictEqual(ours, success ? { data } : "refused")) continue;
      if (caughtAnEmpty || (!success && isAboutEmpties(error.issues, JSON.parse(line)))) continue;
      expect(ours, `${line} as ${typeText(readSchema(schema, "V1").root)}`).toStrictEqual(
        success ? { data } : "refused",
      );
    }
  }
  expect(Math.min(counts.accepted, counts.refused)).toBeGreaterThan(800);
});

test("a union whose checks rule an option out keeps the fields of the option that zod takes", async () => {
  const value = z.union([z.object({ a: z.int().min(5) }), z.object({ a: z.int(), b: z.int().optional() })]);
  expect((await read(jsonl, fileOf('{"a":1,"b":2,"c":3}'), { value })).values).toEqual([{ a: 1, b: 2 }]);
});

test("dates and bigints are read beside and inside what zod alone judges", async () => {
  const at = z.date();
  const value = z.looseObject({ at, inner: z.object({ at }).catch(null), id: z.coerce.string() }).and(z.object({}));
  const line = '{"at":"2026-01-02","inner":{"at":"2026-01-03"},"id":9007199254740993,"more":[9007199254740993]}';
  expect((await read(jsonl, fileOf(line), { value })).values).toEqual([
    {
      at: new Date("2026-01-02"),
      inner: { at: new Date("2026-01-03") },
      id: "9007199254740993",
      more: [2n ** 53n + 1n],
    },
  ]);
});

test.each([
  [z.coerce.boolean(), ["false", "TRUE", "maybe"], [false, true]],
  [z.coerce.number(), ["", "1.5"], [1.5]],
  [z.coerce.number().nullable(), ["", "2"], [null, 2]],
  [z.coerce.date(), ["03/04/2026", "2026-03-04"], [new Date("2026-03-04")]],
  [z.int().catch(-1), ["", "x", "3", '"1,5"'], [-1, -1, 3, -1]],
  [z.coerce.number().catch(-1), ["", "4"], [-1, 4]],
  [z.int().optional().catch(-1), ["", "x"], [undefined, -1]],
  [z.unknown(), ["007", "null", ""], ["007", "null", ""]],
  [z.preprocess(Number, z.int()), ["", "5"], [5]],
  [z.preprocess((cell) => cell === "Y", z.boolean()), ["Y", "N"], [true, false]],
  [z.preprocess((cell) => cell, z.boolean().nullable()), ["false", "", "NULL"], [false, null, null]],
  [z.preprocess((cell) => cell.split("|"), z.array(z.string())), ["a|b"], [["a", "b"]]],
])("a text cell is converted before zod sees it (%#)", async (x, cells, expected) => {
  const rows = `x,last\n${cells.map((cell) => `${cell},1\n`).join("")}`;
  const { values, bad } = await read(csv, fileOf(rows), { value: z.object({ x, last: z.int() }) });
  expect(values).toEqual(expected.map((x) => ({ x, last: 1 })));
  expect(bad).toHaveLength(cells.length - expected.length);
});

test("a .catch() does not hide a row of the wrong width", async () => {
  const value = z.object({ a: z.int().catch(0), b: z.string() });
  const { values, bad } = await read(csv, fileOf("a,b\n1,x\noops,y,z\n"), { value });
  expect([values, bad.length]).toEqual([[{ a: 1, b: "x" }], 1]);
});
