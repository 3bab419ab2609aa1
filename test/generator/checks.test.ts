import { expect, test } from "vitest";
import * as z from "zod";
import { columnsOf } from "../../dsl/columns.js";
import { from, to } from "../../dsl/index.js";
import { readSchema } from "../../dsl/read-schema.js";
import { BadRecordError } from "../../runtime/base/errors.js";
import { NativeRowReader, NativeRowWriter } from "../../runtime/codec/native/native-row.js";
import { codecsFor, generatedCodecs, shuffleCodecsFor } from "../support/project.js";
import { bytesOf, readerOf } from "./bytes.js";

function rowOf(schema: z.ZodType, cells: unknown[]) {
  return new NativeRowReader(columnsOf(readSchema(schema, "V1").root, "value")).open(cells);
}

async function read(schema: z.ZodType, ...cells: unknown[]) {
  return (await codecsFor(schema)).read(rowOf(schema, cells));
}

async function shuffled(schema: z.ZodType, item: unknown) {
  const { value } = await shuffleCodecsFor({ key: z.null(), value: schema });
  return value.read(readerOf(bytesOf(value, item)));
}

const Chain = z.object({
  get next() {
    return Chain.optional();
  },
});
const chainOf = (length: number) => Array.from({ length }).reduce((next) => ({ next }), {});
const loop = {};
loop.next = loop;
const Shape = z.discriminatedUnion("type", [
  z.object({ type: z.literal("a"), n: z.int() }),
  z.object({ type: z.literal("b") }),
]);

test.each([
  [z.object({ count: z.int() }), { count: "3" }, '.count: expected a safe integer, found "3"'],
  [z.object({ count: z.int() }), {}, ".count: expected a safe integer, found undefined"],
  [z.object({ count: z.int() }), null, ": expected an object, found null"],
  [z.int(), 2 ** 53, ": expected a safe integer, found 9007199254740992"],
  [z.int(), 1n, ": expected a safe integer, found the bigint 1"],
  [z.int32(), 2 ** 31, ": expected a 32-bit integer"],
  [z.uint32(), -1, ": expected an unsigned 32-bit integer"],
  [z.number(), Number.NaN, ": expected a finite number, found NaN"],
  [z.float32(), 1e39, ": expected a number in the range of a 32-bit float"],
  [z.int64(), 2n ** 63n, ": expected a 64-bit bigint"],
  [z.uint64(), -1n, ": expected an unsigned 64-bit bigint"],
  [z.date(), new Date(Number.NaN), ": expected a valid date, found an invalid date"],
  [z.null(), undefined, ": expected null, found undefined"],
  [z.string().optional(), null, ": expected a string, found null"],
  [z.literal("a"), "b", ': expected "a", found "b"'],
  [
    z.object({ "a-b": z.array(z.enum(["x", "y"])) }),
    { "a-b": ["z"] },
    '["a-b"][]: expected one of "x", "y", found "z"',
  ],
  [z.tuple([z.int()]), [1, 2], ": expected an array of length 1, found an array of length 2"],
  [z.record(z.string(), z.int()), new Map([["a", 1]]), ": expected a plain object, found a Map"],
  [z.union([z.int(), z.string()]), true, ": expected number | string, found true"],
  [Shape, { type: "c" }, '.type: expected one of "a", "b", found "c"'],
  [Shape, { type: "a", n: 0.5 }, ".n: expected a safe integer"],
  [z.object({ to: z.array(z.email()) }), { to: ["a@b.co", "nobody"] }, ".to[1]: Invalid email address"],
  [z.int().refine((n) => n % 2 === 0, "must be even"), 1, ": must be even"],
  [z.strictObject({}), { extra: 1 }, ': Unrecognized key: "extra"'],
  [Chain, chainOf(1002), /\.next is nested more than 1000 levels deep/],
  [Chain, loop, /\.next is nested more than 1000 levels deep, or contains itself/],
  [Chain.refine(() => true), loop, /nested more than 1000 levels deep, or contains itself/],
  [z.json(), loop, /nested more than 1000 levels deep, or contains itself/],
])("every encoder refuses a wrong value and names its field (%#)", async (schema, item, message) => {
  const { key, value } = await shuffleCodecsFor({ key: schema, value: schema });
  const cells = await codecsFor(schema);
  const writes = {
    K2: () => bytesOf(key, item),
    V2: () => bytesOf(value, item),
    V3: () => cells.write(new NativeRowWriter().open(), item),
  };
  for (const [label, write] of Object.entries(writes)) {
    expect(write).toThrow(BadRecordError);
    expect(write).toThrow(typeof message === "string" ? label + message : message);
  }
});

test("a recursive value as deep as the limit comes back", async () => {
  expect(JSON.stringify(await shuffled(Chain, chainOf(1000)))).toBe(JSON.stringify(chainOf(1000)));
});

test("types that refer to each other, and z.json(), come back", async () => {
  const Expression = z.lazy(() =>
    z.union([z.int(), z.object({ add: z.tuple([Expression, Expression]) }), z.object({ negate: Expression })]),
  );
  const sum = { add: [{ negate: { add: [1, 2] } }, { negate: { negate: 3 } }] };
  expect(await shuffled(Expression, sum)).toStrictEqual(sum);
  expect(await read(Expression, sum)).toStrictEqual(sum);
  const json = JSON.parse('{"a":[1.5,null,{"__proto__":[true,"x"]}]}');
  expect(await shuffled(z.json(), json)).toStrictEqual(json);
  expect(await read(z.json(), json)).toStrictEqual(json);
});

test("the shuffle fills in defaults, keeps absent parts absent, and drops undeclared fields", async () => {
  const schema = z.object({
    n: z.int().default(7),
    note: z.string().optional(),
    pair: z.tuple([z.int(), z.int().optional()]),
  });
  expect(await shuffled(schema, { pair: [1], extra: 1 })).toStrictEqual({ n: 7, pair: [1] });
});

test("a union keeps every field that one of its options declares", async () => {
  const schema = z.union([z.object({ a: z.int(), b: z.int().optional() }), z.object({ a: z.int(), c: z.int() })]);
  expect(await shuffled(schema, { a: 1, c: 2 })).toStrictEqual({ a: 1, c: 2 });
  expect(await shuffled(schema, { a: 1, d: 2 })).toStrictEqual({ a: 1 });
});

test("a record with a check keeps a key named __proto__", async () => {
  const counts = JSON.parse('{"__proto__":1,"constructor":2}');
  expect(await shuffled(z.record(z.string(), z.int().min(1)), counts)).toStrictEqual(counts);
});

test("the encodings stay as documented", async () => {
  const { key, value } = await shuffleCodecsFor({
    key: z.object({ ts: z.int(), kind: z.enum(["b", "a"]) }),
    value: z.object({
      v: z.literal(1),
      kind: z.enum(["b", "a"]),
      note: z.string().nullable(),
      tags: z.array(z.boolean()),
    }),
    groupBy: ["kind"],
    order: { ts: "desc" },
  });
  expect(bytesOf(key, { ts: 300, kind: "a" }).toString("hex")).toBe("6100" + "7dfed3");
  expect(bytesOf(value, { v: 1, kind: "a", note: "hi", tags: [true] }).toString("hex")).toBe(
    "01" + "01046869" + "010100",
  );
});

test("numbers are kept in slots only when a combiner has nothing else to keep", async () => {
  const numbersOf = async (value: z.ZodType, combine = true) =>
    (await shuffleCodecsFor({ key: z.null(), value, combine })).numbers;
  const numbers = await numbersOf(z.object({ sum: z.number(), count: z.int().min(1) }));
  const slots = new Float64Array(3);
  numbers.store(slots, 1, { count: 2, sum: 0.5 });
  expect([numbers.width, [...slots], numbers.load(slots, 1)]).toEqual([2, [0, 0.5, 2], { sum: 0.5, count: 2 }]);
  expect(() => numbers.store(slots, 0, { sum: 0, count: 0 })).toThrow("V2.count");
  expect((await numbersOf(z.tuple([z.int(), z.int()]))).load(slots, 1)).toEqual([0.5, 2]);
  expect(await numbersOf(z.object({ sum: z.number(), name: z.string() }))).toBeUndefined();
  expect(await numbersOf(z.int().nullable())).toBeUndefined();
  expect(await numbersOf(z.int(), false)).toBeUndefined();
});

test("an input's checks, defaults and transforms run as it is read", async () => {
  const schema = z.object({
    n: z.int32().default(5),
    tags: z.string().transform((text) => text.split("|")),
    name: z.string().trim().min(1),
  });
  expect(await read(schema, null, "a|b", " x ")).toStrictEqual({ n: 5, tags: ["a", "b"], name: "x" });
  await expect(read(schema, 1, "", " ")).rejects.toThrow(/^V1\.name: Too small/);
  await expect(read(schema, 2 ** 31, "", "x")).rejects.toThrow("V1.n: expected a 32-bit integer");
});

test("a transform that throws makes a bad record, and an async one fails the job", async () => {
  await expect(
    read(
      z.string().transform((text) => JSON.parse(text)),
      "{",
    ),
  ).rejects.toThrow(BadRecordError);
  const error = await read(
    z.string().refine(async () => true),
    "a",
  ).catch((error) => error);
  expect([error.name, error.message]).toEqual(["MillraceError", expect.stringContaining("async")]);
});

test("nested cells take the spellings of JSON and of databases", async () => {
  const inner = z.object({
    n: z.int(),
    big: z.int64(),
    at: z.date(),
    raw: z.instanceof(Uint8Array),
    gone: z.int().optional(),
    none: z.int().nullable(),
    by: z.map(z.int(), z.boolean()),
  });
  expect(
    await read(z.array(inner), [
      { n: 1n, big: 2, at: "2024-01-31T00:00:00Z", raw: "AQI=", gone: null, by: { 3: true } },
    ]),
  ).toStrictEqual([
    { n: 1, big: 2n, at: new Date("2024-01-31"), raw: new Uint8Array([1, 2]), none: null, by: new Map([[3, true]]) },
  ]);
  await expect(read(z.array(z.instanceof(Uint8Array)), ["not base64!"])).rejects.toThrow("V1[]: expected bytes");
});

test.each([z.enum(["a"]), z.string().transform((text) => new URL(text).host), z.string().min(99)])(
  "an error about the environment never shows the value (%#)",
  async (TOKEN) => {
    const schema = z.object({ TOKEN });
    const { env } = await generatedCodecs({ name: "test", input: from.text(), output: to.text(), env: schema });
    const failure = await Promise.resolve()
      .then(() => env.read(rowOf(schema, ["hunter2"])))
      .catch((error) => error);
    expect([failure.name, failure.cause]).toEqual(["BadRecordError", undefined]);
    expect(failure.message).not.toContain("hunter2");
  },
);

test("a recursive union with no discriminator looks at each level a few times, whether it fits or not", async () => {
  const stepBy = (item) => z.object({ next: Step, by: z.array(item) });
  const Step = z.lazy(() => z.union([stepBy(z.int()), stepBy(z.string()), z.null()]));
  const levels = 40;
  let looks = 0;
  const stepTo = (next) => ({
    by: ["foot"],
    get next() {
      if (++looks > 10 * levels ** 2) throw new Error("too many looks");
      return next;
    },
  });
  const pathTo = (end) => Array.from({ length: levels }).reduce(stepTo, end);
  expect(await shuffled(Step, pathTo(null))).toMatchObject({ by: ["foot"], next: { by: ["foot"] } });
  await expect(shuffled(Step, pathTo(5))).rejects.toThrow(BadRecordError);
  await expect(read(Step, pathTo(5))).rejects.toThrow(BadRecordError);
});
