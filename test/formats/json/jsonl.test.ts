import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import * as z from "zod";
import { input, output } from "../../../runtime/formats/jsonl/index.js";
import { anyCodeUnits, everything, everythingOf, sample } from "./records.js";
import { fileOf, keyless, read, write } from "./support.js";

const visit = z.object({ user: z.string(), ts: z.int() });
const readText = (text, value = visit, more = {}) => read(input, fileOf(text), { value, ...more });
const reasons = async (...args) => (await readText(...args)).bad.map(({ reason }) => reason);

describe("reading", () => {
  test.each([
    '{"user":"ann","ts":1200}',
    '{"ts":1200,"user":"ann"}',
    ' {\t"user" :\r"ann" , "ts" : 1200 } \r',
    '{"\\u0075ser":"\\u0061nn","ts":1.2e3}',
    '{"user":"ann","ts":1200.000}',
    '{"user":7,"ts":"x","user":"ann","ts":120000E-2}',
    '{"x":{"user":"bob","y":[1,{"ts":2},[],{}]},"user":"ann","z":"}\u2028\\"","ts":1200,"":null}',
    '\ufeff{"user":"ann","ts":1200}',
  ])("%j is a valid spelling", async (line) => {
    const { values, bad } = await readText(`${line}\n\n  \r\n${line}\n${line}`);
    expect(bad).toEqual([]);
    expect(values).toEqual(Array(3).fill({ user: "ann", ts: 1200 }));
  });

  test("a bad line is reported with its place and text, and reading goes on", async () => {
    const { pairs, bad } = await readText(
      '{"user":"a","ts":1}\n{"user":"b","ts":2,"x":[1,]}\n{"user":"c"}\n{"user":"d","ts":4}',
    );
    expect(pairs).toEqual([
      [0, { user: "a", ts: 1 }],
      [62, { user: "d", ts: 4 }],
    ]);
    expect(bad).toMatchObject([
      { offset: 20, raw: '{"user":"b","ts":2,"x":[1,]}', reason: expect.stringContaining("not valid JSON") },
      { offset: 49, reason: expect.stringContaining('field "ts": expected an integer, found nothing') },
    ]);
    expect(bad.map(({ line }) => line)).toEqual([2, 3]);
  });

  test.each([
    ['{"user":"a","ts":1.5}', /"ts": expected an integer, found 1.5/],
    ['{"user":"a","ts":"1"}', /"ts": expected an integer, found "1". For a number in quotes/],
    ['{"user":"a","ts":1,}', /no comma before/],
    ["// exported today", /no comments/],
    ['{"user":"a","ts":9007199254740993}', /z\.int64\(\)/],
    ['{"user":1,"ts":1}', /"user": expected a string, found 1/],
    ['{"user":null,"ts":1}', /"user": expected a string, found null/],
    ['{"user":"a","ts":NaN}', /"ts": expected an integer, found NaN/],
    ['{"user":"a","ts":1}{"user":"a","ts":1}', /several values/],
    ['{"user":"a","ts":1}\r{"user":"a","ts":1}', /carriage return/],
    ['[{"user":"a","ts":1},{"user":"a","ts":1}]', /one JSON array/],
    [`{"user":"a","ts":1,"x":${"[".repeat(100_000)}}`, /500 levels/],
    [`{"user":"a","ts":1,"x":${"[".repeat(500)}${"]".repeat(500)}}`, /500 levels/],
    [Buffer.from('{"user":"a","ts":1,"x":"\xe9"}', "latin1"), /encoding/],
  ])("refusal %# names its cause", async (line, reason) => {
    expect(await reasons(line)).toEqual([expect.stringMatching(reason)]);
  });

  test("the first line of a pretty-printed file says what the file is", async () => {
    for (const value of [{ user: "a", ts: 1 }, [{ user: "a", ts: 1 }]]) {
      expect((await reasons(JSON.stringify(value, null, 2)))[0]).toMatch(/pretty-printed/);
    }
    const array = JSON.stringify(Array(100).fill({ user: "a", ts: 1 }));
    expect(await reasons(array, visit, { maxLineBytes: 100 })).toEqual([expect.stringMatching(/one JSON array/)]);
  });

  test("64-bit integers are exact, however they are spelled and wherever they are", async () => {
    const schema = z.object({ a: z.int64(), b: z.array(z.uint64()), c: z.number() });
    const { values } = await readText(
      '{"a":-9223372036854775808,"b":[18446744073709551615,1],"c":12345678901234567890}\n' +
        '{"a":"9007199254740993","b":[],"c":1}\n{"a":9.007199254740993e15,"b":[],"c":-0}',
      schema,
    );
    expect(values).toEqual([
      { a: -(2n ** 63n), b: [2n ** 64n - 1n, 1n], c: 12345678901234567000 },
      { a: 2n ** 53n + 1n, b: [], c: 1 },
      { a: 2n ** 53n + 1n, b: [], c: -0 },
    ]);
  });

  test("a large number that JSON.stringify wrote is read at any depth, and a nested id is not rounded", async () => {
    const record = { list: [1.2345678901234567e19], any: { large: -9.87654321e20 } };
    const schema = z.object({ list: z.array(z.number()), any: z.json() });
    const { values, bad } = await readText(`${JSON.stringify(record)}\n{"list":[],"any":9007199254740993}`, schema);
    expect(values).toEqual([record]);
    expect(bad).toMatchObject([{ line: 2 }]);
  });

  test("null and missing stay apart, and a missing field is never the last line's", async () => {
    const { values } = await readText(
      '{"a":1,"b":2}\n{}\n{"a":null}',
      z.object({ a: z.int().nullish(), b: z.int().default(9) }),
    );
    expect(values).toEqual([{ a: 1, b: 2 }, { b: 9 }, { a: null, b: 9 }]);
  });

  test("a line may hold an array or a single value", async () => {
    const tuples = await readText('["a", 1]\n[ "b" ,2 ] \n["c"]\n["d",4,5]\n{}', z.tuple([z.string(), z.int()]));
    expect(tuples.values).toEqual([
      ["a", 1],
      ["b", 2],
    ]);
    expect(tuples.bad).toHaveLength(3);
    expect((await readText('1.5\n null\n"x"', z.number().nullable())).values).toEqual([1.5, null]);
  });

  test("an ambiguous date names the option that settles it", async () => {
    const schema = z.object({ on: z.date() });
    expect(await reasons('{"on":"03/04/2026"}\n{"on":1760000000}', schema)).toEqual([
      expect.stringContaining("dateOrder"),
      expect.stringContaining("seconds or milliseconds"),
    ]);
    const { values } = await readText('{"on":"03/04/2026"}', schema, { dateOrder: "dmy" });
    expect(values).toEqual([{ on: new Date("2026-04-03") }]);
  });

  test("every cut, block size, encoding and compression gives the same records", async () => {
    const records = Array.from({ length: 12 }, (_, ts) => ({ user: "zoë\n".repeat(ts % 4), ts }));
    const text = records.map((record) => JSON.stringify(record)).join("\r\n");
    const path = fileOf(text);
    const whole = await read(input, path, { value: visit });
    expect(whole.values).toEqual(records);
    for (let bytes = 5; bytes < 70; bytes++) {
      expect((await read(input, path, { value: visit, blockBytes: bytes + 3 }, bytes)).pairs).toEqual(whole.pairs);
    }
    for (const other of [fileOf(Buffer.from(`\ufeff${text}`, "utf16le")), fileOf(gzipSync(text), ".gz")]) {
      expect((await read(input, other, { value: visit }, 50)).values).toEqual(records);
    }
    const legacy = await read(
      input,
      fileOf(Buffer.from(text, "latin1")),
      { value: visit, encoding: "windows-1252" },
      50,
    );
    expect(legacy.values).toEqual(records);
  });

  test("lines whose names never repeat are read like any others", async () => {
    const lines = Array.from(
      { length: 10_000 },
      (_, ts) => `{"k${ts}":1,"user":"a","${"n".repeat(ts % 300)}":2,"ts":${ts}}`,
    );
    expect((await readText(lines.join("\n"))).values.map(({ ts }) => ts)).toEqual(lines.map((_, ts) => ts));
  });
});

describe("against JSON.parse", () => {
  const flat = z.object({ s: z.string().nullish(), n: z.number().nullish(), "a long name é": z.boolean().nullish() });
  const schema = flat.extend({ o: flat.nullish(), l: z.array(flat.nullable()).nullish() });
  const space = fc.constantFrom("", "", "", " ", "\t", "\r ");
  const number = fc.stringMatching(/^-?(0|[1-9]\d{0,19})(\.\d{1,18})?([eE][+-]?\d{1,2})?$/);
  const string = fc.oneof(fc.string(), anyCodeUnits).map((text) => JSON.stringify(text));
  const objectOf = (members) =>
    fc
      .tuple(fc.array(members, { maxLength: 4 }), space, space)
      .map(([pairs, a, b]) => `${a}{${b}${pairs.map((pair) => pair.join(`${a}:${b}`)).join(`${b},${a}`)}}${b}`);
  const flatMember = fc.oneof(
    fc.tuple(fc.constant('"s"'), string),
    fc.tuple(fc.constantFrom('"n"', '"\\u006e"'), number),
    fc.tuple(fc.constant('"a long name é"'), fc.constantFrom("true", "false", "null")),
    fc.tuple(fc.constantFrom('"x"', '"nn"', '"a long name è"', '"__proto__"'), fc.oneof(number, fc.json())),
  );
  const list = fc.tuple(fc.array(fc.oneof(objectOf(flatMember), fc.constant("null")), { maxLength: 3 }), space);
  const line = objectOf(
    fc.oneof(
      flatMember,
      fc.tuple(fc.constant('"o"'), objectOf(flatMember)),
      fc.tuple(
        fc.constant('"l"'),
        list.map(([items, a]) => `[${a}${items.join(`,${a}`)}]`),
      ),
    ),
  );
  const edit = fc.tuple(fc.nat(), fc.nat(2), fc.constantFrom("", ...'{}[]":,\\-+.0e1tnu /é\0\x1f\x7f'));
  const damaged = fc
    .tuple(line, fc.array(edit, { maxLength: 2 }))
    .map(([text, edits]) =>
      edits.reduce(
        (now, [at, cut, put]) => now.slice(0, at % (now.length + 1)) + put + now.slice((at % (now.length + 1)) + cut),
        text,
      ),
    );

  test("valid and damaged lines give the same values, or the same refusals", async () => {
    const lines = sample(damaged, 8000)
      .map((text) => text.toWellFormed())
      .filter((text) => text.trim() !== "");
    const expected = { values: [], bad: [] };
    for (const text of lines) {
      try {
        expected.values.push(schema.parse(JSON.parse(text)));
      } catch {
        expected.bad.push(text);
      }
    }
    const { values, bad } = await readText(lines.join("\n"), schema);
    expect(Math.min(values.length, bad.length)).toBeGreaterThan(2000);
    expect(bad.map(({ raw }) => raw)).toEqual(expected.bad);
    expect(values).toEqual(expected.values);
  });
});

describe("writing", () => {
  test("every kind of value is read back equal", async () => {
    const records = sample(everythingOf(anyCodeUnits), 300);
    const { path, refused } = await write(output, keyless(records), { value: everything, compression: "gzip" }, 100);
    const { values, bad } = await read(input, path, { value: everything });
    expect([refused, bad]).toEqual([[], []]);
    expect(values).toEqual(records);
  });

  test.each([
    [z.null(), z.string(), [null, 'a"b'], '"a\\"b"'],
    [z.null(), z.tuple([z.int(), z.int().optional()]), [null, [-1]], "[-1,null]"],
    [z.null(), z.object({ a: z.int().optional() }), [null, {}], "{}"],
    [z.string(), z.int(), ["a", 1], '{"key":"a","value":1}'],
    [z.int(), visit, [7, { user: "a", ts: 1 }], '{"key":7,"user":"a","ts":1}'],
    [z.int(), z.int(), [7, 1], '{"key":7,"value":1}'],
    [z.number(), z.json(), [0.5, { a: 1 }], '{"key":0.5,"value":{"a":1}}'],
    [z.int64(), z.null(), [7n, null], '{"key":7}'],
    [z.int().optional(), visit, [undefined, { user: "a", ts: 1 }], '{"user":"a","ts":1}'],
    [visit, z.null(), [{ user: "a", ts: 1 }, null], '{"user":"a","ts":1}'],
  ])("layout %# is written, and read back with the same schemas", async (key, value, pair, line) => {
    const { path, bytes } = await write(output, [pair], { key, value });
    expect(bytes.toString()).toBe(`${line}\n`);
    expect((await read(input, path, { key, value })).pairs).toEqual([pair]);
  });

  test("a name in both key and value is refused before anything runs", async () => {
    await expect(write(output, [], { key: visit, value: visit })).rejects.toThrow(/both have one called "user"/);
  });

  test("a refused record leaves no trace", async () => {
    const { bytes, refused } = await write(
      output,
      keyless([
        { user: "a", ts: "x" },
        { user: "b", ts: 2 },
      ]),
      { value: visit },
    );
    expect(refused).toHaveLength(1);
    expect(bytes.toString()).toBe('{"user":"b","ts":2}\n');
  });
});

test("a map keeps the key of an undefined value", async () => {
  const value = z.object({ seen: z.map(z.string(), z.int().optional()) });
  const record = { seen: new Map([["a", undefined]]) };
  const { path, bytes } = await write(output, keyless([record]), { value });
  expect(String(bytes)).toBe('{"seen":{"a":null}}\n');
  expect((await read(input, path, { value })).values).toEqual([record]);
});
