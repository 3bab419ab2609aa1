import fc from "fast-check";
import { expect, test } from "vitest";
import { columnOf } from "../../../dsl/columns.js";
import { NativeRowReader } from "../../../runtime/codec/native/native-row.js";
import { MAX_NESTING, parsePlain } from "../../../runtime/codec/native/parse.js";
import { stringifyPlain } from "../../../runtime/codec/native/stringify.js";

const cell = (value) => new NativeRowReader([columnOf({ kind: "string" }, "x")]).open([value]);

test("big integers are exact, and digits in strings, names and fractions are left alone", () => {
  const text =
    '{"a":[9007199254740993,-9007199254740991,0.12345678901234567],"12345678901234567":"\\"12345678901234567"}';
  expect(parsePlain(text)).toEqual({
    a: [9007199254740993n, -9007199254740991, 0.12345678901234566],
    "12345678901234567": '"12345678901234567',
  });
  expect(() => parsePlain("{12345678901234567890:1}")).toThrow(/not valid JSON/);
});

test("__proto__ is a member like any other", () => {
  const text = '{"__proto__":{"a":12345678901234567890}}';
  expect(Object.getPrototypeOf(parsePlain(text))).toBe(Object.prototype);
  expect(stringifyPlain(parsePlain(text))).toBe(text);
});

test("nesting is allowed up to the limit, both ways", () => {
  const nested = (depth) => "[".repeat(depth) + "]".repeat(depth);
  expect(stringifyPlain(parsePlain(nested(MAX_NESTING)))).toBe(nested(MAX_NESTING));
  expect(() => parsePlain(nested(MAX_NESTING + 1))).toThrow(/500 levels/);
  expect(() => stringifyPlain(JSON.parse(nested(100_000)))).toThrow(/500 levels/);
  expect(parsePlain(JSON.stringify("[".repeat(5000)))).toHaveLength(5000);
});

test("what is stringified parses to the same value", () => {
  const big = fc.bigInt().filter((value) => !Number.isSafeInteger(Number(value)));
  const values = fc.array(fc.oneof(fc.jsonValue(), big, fc.constantFrom(-0, 1e18, 2 ** 53)));
  fc.assert(
    fc.property(values, (value) => void expect(parsePlain(stringifyPlain(value))).toEqual(value)),
    { seed: 1 },
  );
});

test.each([
  ["int", 5n, 5],
  ["int", "-12.00", -12],
  ["bigint", 7, 7n],
  ["bigint", "1.8446744073709551615e19", 2n ** 64n - 1n],
  ["float", "0.1", 0.1],
  ["boolean", 0, false],
  ["date", "2026-03-04 05:06:07+02", new Date("2026-03-04T03:06:07Z")],
  ["string", Buffer.from("é"), "é"],
])("%s is read from %o", (type, value, expected) => {
  expect(cell(value)[type]()).toEqual(expected);
});

test.each([
  ["int", 2n ** 53n],
  ["int", "1.5"],
  ["int", ""],
  ["int", null],
  ["bigint", 1e18],
  ["bigint", "1e999999999"],
  ["float", 2n ** 53n + 1n],
  ["float", Number.NaN],
  ["boolean", 2],
  ["date", "2026-02-30"],
  ["string", Uint8Array.of(0xff)],
])("%s is refused for %o, naming the column", (type, value) => {
  expect(() => cell(value)[type]()).toThrow(/^field "x": expected .*, found /);
});
