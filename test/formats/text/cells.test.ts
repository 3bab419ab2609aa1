import fc from "fast-check";
import { describe, expect, test } from "vitest";
import * as z from "zod";
import { from, to } from "../../../dsl/index.js";
import { NativeRowReader } from "../../../runtime/codec/native/native-row.js";
import { settingFromText } from "../../../runtime/formats/shared/text-cells/from-text.js";
import { rowsOf, valuesOf, write } from "./support.js";

/** Reads each text as a line and as a CSV cell, which must agree. */
async function expectReadings(value, readings, options = {}) {
  const texts = readings.map(([text]) => text);
  const expected = readings.map(([, reading]) =>
    reading instanceof RegExp ? expect.stringMatching(reading) : reading,
  );
  expect(await valuesOf(from.text({ value, ...options }), texts.join("\n"))).toEqual(expected);
  const csv = from.csv({ value, header: false, delimiter: "\t", ...options });
  expect(await valuesOf(csv, `${texts.join("\n")}\n`)).toEqual(expected);
  expect(await valuesOf(csv, texts.map((text) => `"${text}"`).join("\n"))).toEqual(expected);
}

const NOT_A_NUMBER = /expected a finite number/;
const NOT_AN_INTEGER = /expected an integer/;
const NEEDS_DECIMAL = /ambiguous.*decimal: "\." .*decimal: ","/;

describe("numbers", () => {
  test("every spelling with one meaning is read", async () => {
    await expectReadings(z.number(), [
      ["1.234", 1.234],
      ["-0", -0],
      [" +5 ", 5],
      [".5", 0.5],
      ["5.", 5],
      ["1E3", 1000],
      ["007", 7],
      ["−2.5", -2.5],
      ["(2.5)", -2.5],
      ["2.5-", -2.5],
      ["１２", 12],
      ["0.30000000000000004", 0.1 + 0.2],
    ]);
    await expectReadings(z.number(), [
      ["1,234.5", 1234.5],
      ["1,234,567", 1234567],
      ["1\u202f234", 1234],
      ["1'234.5", 1234.5],
      ["12,34,567", 1234567],
    ]);
    await expectReadings(z.number(), [
      ["1.234,5", 1234.5],
      ["1.234.567", 1234567],
      ["1 234,5", 1234.5],
      ["12,5", 12.5],
      ["0,125", 0.125],
    ]);
  });

  test("what is no number is never 0 or a prefix of itself", () =>
    expectReadings(
      z.number(),
      ["-", ".", "0x10", "1e", "1e999", "NaN", "Infinity", "12abc", "1.2.3", "1 2", "--1", "1,23,4", "1_000"].map(
        (text) => [text, NOT_A_NUMBER],
      ),
    ));

  test("1,234 needs the decimal option, which then rules", async () => {
    await expectReadings(z.number(), [["1,234", NEEDS_DECIMAL]]);
    await expectReadings(z.int(), [["-1,000", NEEDS_DECIMAL]]);
    await expectReadings(
      z.number(),
      [
        ["1,234", 1234],
        ["1.234", 1.234],
        ["1,5", NOT_A_NUMBER],
      ],
      { decimal: "." },
    );
    await expectReadings(
      z.number(),
      [
        ["1,234", 1.234],
        ["1.234", 1234],
        ["1.5", NOT_A_NUMBER],
      ],
      { decimal: "," },
    );
  });

  test("integers are exact or refused", async () => {
    await expectReadings(z.int(), [
      ["-0", 0],
      ["3.0", 3],
      ["1.5e3", 1500],
      ["9007199254740991", 2 ** 53 - 1],
      ["9007199254740993", /z\.int64/],
      ["3.5", NOT_AN_INTEGER],
      ["1.00000000000000000001", NOT_AN_INTEGER],
      ["1e999999999", NOT_AN_INTEGER],
    ]);
    await expectReadings(z.int64(), [
      ["-9223372036854775808", -(2n ** 63n)],
      ["12", 12n],
      ["1 000", 1000n],
    ]);
  });

  test("decimals are rounded as Number rounds them", async () => {
    const texts = fc.sample(fc.stringMatching(/^-?[0-9]{1,12}(\.[0-9]{1,12})?$/), { seed: 3, numRuns: 5000 });
    await expectReadings(
      z.number(),
      texts.map((text) => [text, Number(text)]),
    );
  });

  test("numbers are written as JavaScript spells them", async () => {
    const scaled = fc.tuple(fc.maxSafeInteger(), fc.nat(15), fc.nat(4));
    const numbers = fc
      .sample(scaled, { seed: 4, numRuns: 5000 })
      .map(([n, cut, e]) => Math.trunc(n / 10 ** cut) / 10 ** e + 0);
    numbers.push(0, 9, 10, 9999, 10_000, 1e8 - 1, 1e8, 2 ** 53 - 1, 0.001, 999_999_999_999.999);
    const { text } = await write(
      to.text({ value: z.number() }),
      numbers.map((number) => [null, number]),
    );
    expect(text).toBe(`${numbers.join("\n")}\n`);
  });
});

describe("dates", () => {
  const day = new Date("2026-03-25");
  const moment = new Date("2026-03-25T14:05:00Z");

  test("every spelling with one meaning is read, in UTC unless it names a zone", async () => {
    const days = ["2026-03-25", "2026/3/25", "20260325", "25/03/2026", "25.03.2026", "25-Mar-2026"];
    days.push("March 25th, 2026", "Wed, 25 Mar 2026", "2026年3月25日", " 2026-03-25 ");
    const moments = ["2026-03-25 14:05:00", "2026-03-25T14:05:00.000Z", "2026-03-25T16:05+02:00", "25/3/2026 2:05 PM"];
    moments.push("Wed, 25 Mar 2026 14:05:00 GMT", "2026-03-25 09:05:00 -0500", "2026-03-25 14:05:00.000000+00");
    await expectReadings(z.date(), [...days.map((text) => [text, day]), ...moments.map((text) => [text, moment])]);
  });

  test("the dates of logs and of programs are read", () =>
    expectReadings(
      z.date(),
      [
        "20260305T140500Z",
        "05/Mar/2026:15:05:00 +0100",
        "Thu Mar  5 14:05:00 UTC 2026",
        "Thu Mar 05 09:05:00 -0500 2026",
        "Thu Mar 05 2026 15:05:00 GMT+0100 (Central European Standard Time)",
      ].map((text) => [text, new Date("2026-03-05T14:05Z")]),
    ));

  test("03/04/2026 needs the dateOrder option, and a day that does not exist is refused", async () => {
    await expectReadings(z.date(), [
      ["03/04/2026", /ambiguous.*dateOrder/],
      ["25/03/26", /four digits/],
      ["2026-02-29", /expected a date/],
      ["31/04/2026", /expected a date/],
      ["2026-03-25 25:00", /expected a date/],
      ["46106", /spreadsheet/],
      ["2024-02-29", new Date("2024-02-29")],
    ]);
    await expectReadings(
      z.date(),
      [
        ["03/04/2026", new Date("2026-04-03")],
        ["3/25/2026", /a date/],
      ],
      { dateOrder: "dmy" },
    );
    await expectReadings(z.date(), [["03/04/2026", new Date("2026-03-04")]], { dateOrder: "mdy" });
  });

  test("every date is read back as it was written", async () => {
    const dates = fc.sample(fc.date({ noInvalidDate: true }), { seed: 5, numRuns: 300 });
    dates.push(
      ...fc.sample(fc.integer({ min: -4e13, max: 4e13 }), { seed: 5, numRuns: 2000 }).map((ms) => new Date(ms)),
    );
    await expectReadings(
      z.date(),
      dates.map((date) => [date.toISOString(), date]),
    );
  });
});

test("booleans are read in their usual spellings", () =>
  expectReadings(z.boolean(), [
    ...["true", "TRUE", "Yes", "y", "1", " t"].map((text) => [text, true]),
    ...["false", "False", "NO", "n", "0", "off"].map((text) => [text, false]),
    ["2", /expected a boolean/],
  ]));

test("an enum's member may be padded or in another case, unless that makes it like two", () =>
  expectReadings(z.enum(["paid", "a", "A"]), [
    [" PAID ", "paid"],
    ["A", "A"],
    ["a ", /expected one of/],
    ["pay", /expected one of/],
  ]));

test("a word such as NULL is null for a number, and itself for a string", async () => {
  const words = ["NULL", "NA", "#N/A", "NaN", "-nan"];
  await expectReadings(
    z.number().nullable(),
    words.map((word) => [word, null]),
  );
  await expectReadings(
    z.string().nullable(),
    words.map((word) => [word, word]),
  );
  await expectReadings(
    z.number(),
    words.map((word) => [word, NOT_A_NUMBER]),
  );
});

test("a choice of types keeps a string apart from the number that it spells", async () => {
  const value = z.union([z.string(), z.int()]);
  const values = ["auto", "12", 12, "", "true", '"'];
  const { text } = await write(
    to.text({ value }),
    values.map((each) => [null, each]),
  );
  expect(text).toBe('auto\n"12"\n12\n""\n"true"\n"\\""\n');
  expect(await valuesOf(from.text({ value }), text)).toEqual(values);
});

test("a choice of types reads a text as the option that fits it", async () => {
  await expectReadings(z.union([z.int(), z.string()]), [
    ["12", 12],
    ...["007", "+5", "1.50", "true", "null", "[1]", "12345678901234567890", "1,5"].map((text) => [text, text]),
  ]);
  await expectReadings(z.union([z.number(), z.literal("n/a")]), [
    ["n/a", "n/a"],
    ["+5", 5],
    ["1 234", 1234],
    ["1,234", NEEDS_DECIMAL],
    ["none", /expected number \| "n\/a", found "none"/],
  ]);
  await expectReadings(z.union([z.boolean(), z.date(), z.literal(["no", "12"])]), [
    ["TRUE", true],
    ["no", "no"],
    ["12", "12"],
    ["25.03.2026", new Date("2026-03-25")],
    ["03/04/2026", new Date("2026-04-03")],
  ]);
  const value = z.object({ n: z.union([z.int(), z.literal("")]), list: z.array(z.int()).nullable() });
  expect(await valuesOf(from.csv({ value }), "n,list\n,null\n")).toEqual([{ n: "", list: null }]);
});

test.each([z.literal("n/a"), z.string()])("a number in a choice of types follows the decimal option %#", (other) =>
  expectReadings(
    z.union([z.number(), other]),
    [
      ["1.234", 1234],
      ["1,5", 1.5],
      ["n/a", "n/a"],
    ],
    { decimal: "," },
  ),
);

test("parameters are read by their schema, with its defaults", async () => {
  const params = z.object({ n: z.int(), ids: z.array(z.int()).optional(), prefix: z.string().default("p") });
  const { value } = await rowsOf({ key: z.null(), value: params });
  const decode = (texts) =>
    value.read(
      new NativeRowReader(value.columns).open(
        value.columns.map((column) => (column.name in texts ? settingFromText(texts[column.name], column) : undefined)),
      ),
    );
  expect(decode({ n: "3", ids: "[1, 2]" })).toEqual({ n: 3, ids: [1, 2], prefix: "p" });
  expect(decode({ n: "1e3", prefix: "" })).toEqual({ n: 1000, prefix: "" });
  expect(() => decode({ n: "" })).toThrow(/"n": expected an integer, found nothing/);
  expect(() => decode({ n: "1", ids: "1,2" })).toThrow(/"ids": expected JSON/);
});
