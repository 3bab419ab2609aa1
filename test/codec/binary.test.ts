import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { BinaryReader } from "../../runtime/codec/binary-reader.js";
import { BinaryWriter } from "../../runtime/codec/binary-writer.js";

const anyText = fc.oneof(
  fc.string({ maxLength: 100, size: "max" }),
  fc.string({ unit: "binary", maxLength: 80, size: "max" }),
  fc.string({
    unit: fc.constantFrom("\0", "\x01", "\x02", "a", "é", "\ud83d", "\ude00", "\ufffd", "～"),
    maxLength: 70,
  }),
);
const byNumber = (left, right) => (left < right ? -1 : left > right ? 1 : 0);
const codePoints = (text) => [...text].map((character) => character.codePointAt(0));
const byItems = (left, right) => {
  const at = left.findIndex((item, index) => item !== right[index]);
  return at < 0 || at >= right.length ? byNumber(left.length, right.length) : byNumber(left[at], right[at]);
};
const finite = fc.double({ noNaN: true, noDefaultInfinity: true });

const keyMethods = {
  int: [fc.oneof(fc.maxSafeInteger(), fc.integer(), fc.integer({ min: -300, max: 300 })), byNumber],
  bigint: [
    fc.oneof(...[4n, 50n, 56n, 64n, 72n, 1010n, 1100n].map((bits) => fc.bigInt(-(2n ** bits), 2n ** bits))),
    byNumber,
  ],
  tag: [fc.nat(600), byNumber],
  date: [fc.date({ noInvalidDate: true }), byNumber],
  keyFloat: [finite.map((value) => value + 0), byNumber],
  keyString: [anyText, (left, right) => byItems(codePoints(left), codePoints(right))],
  keyBlob: [fc.uint8Array({ max: 3 }), (left, right) => byItems([...left], [...right])],
};

function encode(method, value, descending = false) {
  const writer = new BinaryWriter(1);
  writer[method](value);
  if (descending) writer.invert(0);
  return writer;
}

function decode(method, writer, descending = false) {
  const reader = new BinaryReader();
  reader.open(writer);
  if (descending) reader.invert();
  const value = reader[method]();
  expect(reader.at).toBe(writer.length);
  return value;
}

describe.each(Object.entries(keyMethods))("%s", (method, [values, compare]) => {
  test("comes back as it was, and its bytes sort as it does, in either direction", () => {
    const property = fc.property(values, values, fc.boolean(), (left, right, descending) => {
      const [first, second] = [left, right].map((value) => encode(method, value, descending));
      expect(decode(method, first, descending)).toEqual(left);
      const expected = descending ? compare(right, left) : compare(left, right);
      expect(Buffer.compare(first.contents(), second.contents())).toBe(expected);
    });
    fc.assert(property, { seed: 1, numRuns: 1500 });
  });
});

test.each([
  ["string", anyText],
  ["float", finite],
  ["blob", fc.uint8Array({ maxLength: 400, size: "max" })],
])("a value's %s comes back as it was", (method, values) => {
  const property = fc.property(values, (value) => {
    expect(decode(method, encode(method, value))).toEqual(value);
  });
  fc.assert(property, { seed: 2, numRuns: 1500 });
});

test("the stored bytes do not change", () => {
  const hex = (method, value) => encode(method, value).contents().toString("hex");
  expect([0, -0, 1, 256, -1, -257, 2 ** 40].map((value) => hex("int", value))).toEqual([
    "80",
    "80",
    "8101",
    "820100",
    "7f",
    "7dfeff",
    "86010000000000",
  ]);
  expect(hex("keyString", "a\0é")).toBe("610101c3a900");
  expect(hex("string", "é")).toBe("05c3a9");
  expect(hex("keyFloat", -0)).toBe(hex("keyFloat", 0));
});

test("a copy keeps every bit, also of bytes that spell a NaN", () => {
  const bytes = fc.constantFrom(0, 1, 0x7f, 0x80, 0xf0, 0xf7, 0xff);
  const property = fc.property(fc.array(bytes, { maxLength: 300, size: "max" }), fc.nat(9), (values, start) => {
    const [source, target] = [new BinaryWriter(), new BinaryWriter()];
    source.append(Uint8Array.from(values));
    target.appendRange(source.view, Math.min(start, values.length), values.length);
    expect([...target.contents()]).toEqual(values.slice(start));
  });
  fc.assert(property, { seed: 3, numRuns: 1000 });
});
