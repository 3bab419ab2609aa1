import { expect, test } from "vitest";
import * as z from "zod";
import { input, output } from "../../../runtime/formats/intermediate/index.js";
import { anyCodeUnits, everything, everythingOf, sample } from "./records.js";
import { fileOf, keyless, read, write } from "./support.js";

const counts = { key: z.string(), value: z.int() };
const countPairs = Array.from({ length: 20 }, (_, index) => [`word${index}`, index]);

test("every kind of key and value is read back exactly", async () => {
  const records = sample(everythingOf(anyCodeUnits), 400);
  const pairs = records.map((record, index) => [record, records.at(-index)]);
  const declared = { key: everything, value: everything };
  const { path } = await write(output, pairs, declared);
  const found = await read(input, path, declared, 50_000);
  expect(found.splits).toBeGreaterThan(3);
  expect(found.pairs).toEqual(pairs);
});

test("null, missing and -0 stay what they are", async () => {
  const value = z.object({ a: z.int().nullish(), b: z.object({ c: z.number().nullish() }) });
  const records = [{ a: null, b: { c: null } }, { b: {} }, { a: -0, b: { c: -0 } }];
  const { path } = await write(output, keyless(records), { value });
  expect((await read(input, path, { key: z.null(), value })).values).toEqual(records);
});

test("an undefined item of a list, tuple, record or map stays undefined", async () => {
  const item = z.int().nullish();
  const value = z.object({
    list: z.array(item),
    tuple: z.tuple([item, item, z.int()]),
    record: z.record(z.string(), item),
    map: z.map(item, item),
  });
  const empties = [undefined, null];
  const map = new Map([empties, empties.toReversed()]);
  const record = { list: empties, tuple: [...empties, 1], record: { a: undefined, b: null }, map };
  const { path } = await write(output, keyless([record]), { value });
  expect((await read(input, path, { key: z.null(), value })).values).toStrictEqual([record]);
});

test("a string that looks like a date or like base64 stays a string", async () => {
  const value = z.array(z.union([z.date(), z.instanceof(Uint8Array), z.string()]));
  const record = ["2027-01-02T00:00:00.000Z", new Date(0), "abcd", Uint8Array.of(1)];
  const { path } = await write(output, keyless([record]), { value });
  expect((await read(input, path, { key: z.null(), value })).values).toStrictEqual([record]);
});

test("the documented example has the documented bytes", async () => {
  const { bytes } = await write(output, [["hi", 300]], counts);
  expect(bytes.subarray(0, 4).toString("hex")).toBe("4d524901");
  expect(bytes.subarray(16 + bytes.readUInt32LE(4) + 12, -24).toString("hex")).toBe("070468690482012c");
});

test("every split size gives each record once", async () => {
  const { path, bytes } = await write(output, countPairs, counts, 3);
  for (let size = 7; size < bytes.length; size += 5) {
    expect((await read(input, path, counts, size)).pairs).toEqual(countPairs);
  }
});

test("a file may have no records, or records of no bytes", async () => {
  const nothing = { key: z.null(), value: z.null() };
  for (const pairs of [[], keyless([null, null])]) {
    expect((await read(input, (await write(output, pairs, nothing)).path, nothing, 16)).pairs).toEqual(pairs);
  }
});

const point = z.object({ x: z.int(), y: z.string() });
const tagged = z.discriminatedUnion("y", [point.extend({ y: z.literal("a") }), point.extend({ y: z.literal("b") })]);
const one = { x: 1, y: "a" };

test.each([
  ["fields in another order", point, one, z.object({ y: z.string(), x: z.int() }), one],
  ["fewer fields", point, one, z.object({ y: z.string() }), { y: "a" }],
  ["more fields, which are optional", point, one, point.extend({ z: z.int().default(5) }), { ...one, z: 5 }],
  ["an integer as a number", z.int(), 3, z.number(), 3],
  ["a literal as a string", z.literal("a"), "a", z.string(), "a"],
  ["a string as a union", z.string(), "5", z.union([z.int(), z.string()]), "5"],
  ["null as a nullable", z.null(), null, point.nullable(), null],
  ["an object as a nullable", point, one, point.nullable(), one],
  ["an object as a union", point, one, tagged, one],
  ["a union as an object", tagged, one, point, one],
  ["an object as a record", z.object({ a: z.int() }), { a: 1 }, z.record(z.string(), z.int()), { a: 1 }],
  ["a tuple as an array", z.tuple([z.int(), z.int()]), [1, 2], z.array(z.number()), [1, 2]],
  ["fewer nested fields", z.array(point), [one], z.array(z.object({ x: z.number() })), [{ x: 1 }]],
  ["a transform", z.string(), "ab", z.string().transform((text) => text.length), 2],
])("the reading job may declare %s", async (_name, written, value, declared, expected) => {
  const { path } = await write(output, Array(2).fill([value, value]), { key: written, value: written });
  const { pairs } = await read(input, path, { key: declared, value: declared });
  expect(pairs).toEqual(Array(2).fill([expected, expected]));
});

test("a record that either job refuses does not disturb its neighbours", async () => {
  const written = { key: z.number(), value: z.object({ a: z.number().nullable(), b: z.string() }) };
  const pairs = [
    [-1, { a: 1, b: "p" }],
    [2, { a: 2, b: 0 }],
    [3, { a: 0.5, b: "q" }],
    [4, { a: null, b: "r" }],
    [5, { a: 5, b: "s" }],
  ];
  const { path, refused } = await write(output, pairs, written);
  const found = await read(input, path, { key: z.number().min(0), value: z.object({ a: z.int(), b: z.string() }) });
  expect(refused).toHaveLength(1);
  expect(found.pairs).toEqual([pairs[4]]);
  expect(found.bad.map(({ raw }) => JSON.parse(raw).value.b)).toEqual(["p", "q", "r"]);
});

test("any flipped byte or cut gives an error or the right records, never others", async () => {
  const { bytes } = await write(output, countPairs.slice(0, 6), counts, 2);
  for (let at = 0; at < bytes.length; at++) {
    const flipped = Buffer.from(bytes);
    flipped[at] ^= 0x10;
    for (const size of [undefined, 100]) {
      await expect(read(input, fileOf(bytes.subarray(0, at)), counts, size)).rejects.toThrow(
        /cut short|not an intermediate|version/,
      );
      const outcome = await read(input, fileOf(flipped), counts, size).catch((error) => error);
      if (outcome instanceof Error) expect(outcome.name).toBe("MillraceError");
      else expect([at >= bytes.length - 4, outcome.pairs]).toEqual([true, countPairs.slice(0, 6)]);
    }
  }
});
