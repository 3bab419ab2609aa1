import fc from "fast-check";
import { expect, test } from "vitest";
import * as z from "zod";
import { decimal } from "../../dsl/index.js";
import { readSchema } from "../../dsl/read-schema.js";
import {
  exactDecimal,
  exactWide,
  roundWide,
  toScaled,
  wideFromScaled,
  wideToScaled,
} from "../../runtime/codec/decimal.js";
import { daysOf, dayText, isDay } from "../../runtime/codec/native/utc-date.js";
import { signedBytes, signedOf } from "../../runtime/codec/stored-decimal.js";
import { bytesOf, readerOf } from "../generator/bytes.js";
import { shuffleCodecsFor } from "../support/project.js";

const seeded = { seed: Number(process.env.TEST_SEED ?? 1), numRuns: 5000 };
const wide = (places: number) => decimal(places, { as: "string" });
const withDigits = (most: number) =>
  fc
    .integer({ min: 1, max: most })
    .chain((digits) => fc.bigInt(1n - 10n ** BigInt(digits), 10n ** BigInt(digits) - 1n));

test("the marks survive wrappers and checks, and need no zod by themselves", () => {
  const marked = z.object({ a: decimal(2).describe("a").nullable(), b: wide(20).optional(), c: z.iso.date() });
  expect(readSchema(marked, "V1")).toMatchObject({
    needsZod: false,
    root: {
      fields: [
        { node: { inner: { kind: "float", places: 2 } } },
        { node: { inner: { kind: "string", places: 20 } } },
        { node: { kind: "string", day: true } },
      ],
    },
  });
  expect(readSchema(decimal(0).min(1), "V1")).toMatchObject({ needsZod: true, root: { kind: "float", places: 0 } });
  expect(readSchema(z.string().trim().date(), "V1").root).toEqual({ kind: "string" });
  expect(readSchema(z.record(z.iso.date(), z.int()), "V1").needsZod).toBe(true);
  for (const make of [() => decimal(16), () => decimal(1.5), () => wide(39)]) expect(make).toThrow(/0 to 15 places/);
});

test.each([
  [1.005, 2, 101],
  [-1.005, 2, -101],
  [1.0049999999999, 2, 100],
  [2.5, 0, 3],
  [-0.004, 2, 0],
  [5e-324, 15, 0],
  [3419242.6600000164, 2, 341924266],
  [-9999999999999.99, 2, -999999999999999],
])("%d with %d places is %d", (value, places, scaled) => expect(toScaled(value, places)).toBe(scaled));

test("a value that does not fit says what would hold it", () => {
  for (const value of [1e13, 9999999999999.996, -1e300]) {
    expect(() => toScaled(value, 2)).toThrow('Use decimal(2, { as: "string" })');
  }
  for (const text of [`${"9".repeat(36)}.995`, "1e999999999999"])
    expect(() => wideToScaled(text, 2)).toThrow(/38 digits/);
  for (const text of ["", ".", "1,5", "0x1", "NaN"]) expect(() => wideToScaled(text, 2)).toThrow(/expected a decimal/);
  expect(() => exactDecimal("1.00000000000000000001", 2, "V1")).toThrow(/^V1: .* has more than 2 decimal places/);
  expect(() => exactWide(1e15, 2, "V1")).toThrow(/may have lost digits/);
  expect(["-0.00", "-.004", "+007.5", "1e2"].map((text) => roundWide(text, 2))).toEqual([
    "0.00",
    "0.00",
    "7.50",
    "100.00",
  ]);
});

test("rounding is that of integers, and an input is taken only if it needs none", () => {
  const cases = fc.tuple(withDigits(15), fc.nat(15), fc.nat(4), fc.boolean());
  const check = ([digits, places, extra, isTie]: [bigint, number, number, boolean]) => {
    const unit = 10n ** BigInt(extra);
    const sign = digits < 0n ? -1n : 1n;
    const integer = isTie ? digits - (digits % unit) + (sign * unit) / 2n : digits;
    const text = wideFromScaled(integer, places + extra);
    const rounded = (integer + (sign * unit) / 2n) / unit;
    expect(toScaled(Number(text), places)).toBe(Number(rounded));
    expect(wideToScaled(text, places)).toBe(rounded);
    for (const given of [text, Number(text)]) {
      if (integer % unit !== 0n) expect(() => exactDecimal(given, places, "V1")).toThrow(/decimal places/);
      else expect(exactDecimal(given, places, "V1")).toBe(Number(text));
    }
  };
  fc.assert(fc.property(cases, check), seeded);
});

test("any number is rounded as the text of its first 15 digits is", () => {
  const check = (digits: bigint, fraction: number, places: number) => {
    const value = (Number(digits) * 0.99 + fraction) / 10 ** places;
    const nearTie = (Number((digits * 99n) / 100n) + 0.5 + (fraction - 0.5) * 2e-14 * Number(digits)) / 10 ** places;
    for (const number of [value, nearTie]) {
      expect(toScaled(number, places)).toBe(Number(wideToScaled(number.toExponential(14), places)));
    }
  };
  const fractions = fc.nat(1000).map((thousandths) => thousandths / 1000);
  fc.assert(fc.property(withDigits(15), fractions, fc.nat(15), check), seeded);
});

test("a scaled integer comes back from its bytes", () => {
  const comesBack = (integer: bigint) => BigInt(signedOf(signedBytes(integer))) === integer;
  fc.assert(fc.property(withDigits(38), comesBack), seeded);
});

test.each([
  ["number", decimal(3), 15, Number],
  ["wide", wide(3), 38, String],
] as const)("%s keys sort by value, and come back", async (_name, schema, digits, typed) => {
  const { key, value } = await shuffleCodecsFor({ key: schema, value: z.array(schema) });
  const check = (...integers: [bigint, bigint]) => {
    const [one, other] = integers.map((integer) => typed(wideFromScaled(integer, 3)));
    expect(Buffer.compare(bytesOf(key, one), bytesOf(key, other))).toBe(Math.sign(Number(integers[0] - integers[1])));
    expect(key.read(readerOf(bytesOf(key, one)))).toBe(one);
    expect(value.read(readerOf(bytesOf(value, [one, other])))).toEqual([one, other]);
  };
  fc.assert(fc.property(withDigits(digits), withDigits(digits), check), { ...seeded, numRuns: 1000 });
});

test("a combiner's slots keep a sum of 15 digits exact", async () => {
  const { numbers } = await shuffleCodecsFor({ key: z.null(), value: z.object({ sum: decimal(2) }), combine: true });
  const slots = new Float64Array(1);
  numbers.store(slots, 0, { sum: 9e12 });
  for (let count = 0; count < 10_000; count++) numbers.store(slots, 0, { sum: numbers.load(slots, 0).sum + 0.07 });
  expect(numbers.load(slots, 0)).toEqual({ sum: 9000000000700 });
});

test("days are those of zod and of Date", () => {
  const schema = z.iso.date();
  const year = fc.oneof(
    fc.nat(9999),
    fc.nat(99).map((century) => 100 * century),
  );
  const check = (parts: number[], [at, character]: [number, string]) => {
    const day = parts.map((part, index) => String(part).padStart(index === 0 ? 4 : 2, "0")).join("-");
    const changed = day.slice(0, at) + character + day.slice(at + 1);
    for (const text of [day, changed]) expect(isDay(text), text).toBe(schema.safeParse(text).success);
    if (!isDay(day)) return;
    expect(daysOf(day) * 86_400_000).toBe(Date.parse(day));
    expect(dayText(daysOf(day))).toBe(parts[0] === 0 ? undefined : day);
  };
  const parts = fc.oneof(fc.tuple(year, fc.nat(13), fc.nat(32)), fc.tuple(year, fc.constant(2), fc.constant(29)));
  fc.assert(fc.property(parts, fc.tuple(fc.nat(10), fc.string({ maxLength: 1 })), check), seeded);
});
