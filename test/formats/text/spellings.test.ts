import { join } from "node:path";
import { describe, expect, test } from "vitest";
import * as z from "zod";
import { from, to } from "../../../dsl/index.js";
import { makeFolder } from "../../support/project.js";
import { readFile, valuesOf, write } from "./support.js";

const readers = (value) => [
  from.csv({ value, header: false, delimiter: "\t" }),
  from.text({ value }),
  from.keyValue({ key: z.null(), value }),
];

/** Rows of tab-separated cells must read alike in each format, whole or cut. */
async function expectRows(items, rows, expected) {
  const content = rows.map((row) => `${row.join("\t")}\n`).join("");
  for (const declared of readers(z.tuple(items))) {
    for (const splitSize of [Math.ceil(content.length / 7), 1e9]) {
      expect(await valuesOf(declared, content, { splitSize })).toEqual(expected);
    }
  }
}

const column = (...cells) => cells.map((cell) => [cell]);
const bad = (pattern) => expect.stringMatching(pattern);

describe("a file's first rows settle its other cells", () => {
  test("a decimal mark", async () => {
    await expectRows([z.number()], column("250,125", "1.299", "12,5"), column(250.125, 1299, 12.5));
    await expectRows([z.number()], column("1,234", "1.299", "1,234.75"), column(1234, 1.299, 1234.75));
  });

  test("an order of dates", async () => {
    await expectRows(
      [z.date()],
      column("03/04/2026", "25/03/2026"),
      column(new Date("2026-04-03"), new Date("2026-03-25")),
    );
    await expectRows([z.date()], column("3/25/2026", "03/04/2026", "25/03/2026"), [
      ...column(new Date("2026-03-25"), new Date("2026-03-04")),
      bad(/dateOrder is "dmy", and its column's is "mdy"/),
    ]);
  });

  test("a column with no proof follows the others, unless they disagree", async () => {
    await expectRows([z.int(), z.number()], [["1.000", "2,5"]], [[1000, 2.5]]);
    await expectRows(
      [z.number(), z.number(), z.number()],
      [
        ["59.91", "2,5", "1"],
        ["1.250", "1.250", "1"],
        ["1", "1", "1.250"],
      ],
      [[59.91, 2.5, 1], [1.25, 1250, 1], bad(/ambiguous/)],
    );
  });

  test("a column is never read with both marks, however far apart they are", async () => {
    await expectRows([z.number()], column("12,5", "12.5"), [[12.5], bad(/decimal mark is "\."/)]);
    const filler = Array.from({ length: 5000 }, () => "26500000000000");
    await expectRows([z.number()], column("1.299", ...filler, "12,5"), [
      ...column(1.299, ...filler.map(Number)),
      bad(/decimal mark is ","/),
    ]);
  });
});

test("a union does not take an integer that a spreadsheet has rounded", async () => {
  await expectRows([z.union([z.int(), z.string()])], column("1.23457E+11", "1e3"), column("1.23457E+11", 1000));
  await expectRows([z.union([z.int64(), z.literal("-")])], column("1.23457E+11"), [bad(/spreadsheet rounds/)]);
  await expectRows([z.union([z.number(), z.string()])], column("1.23457E+11"), column(123457e6));
});

test("NaN is null in a union of numbers that may be null, unless it is a string there", async () => {
  const unions = [z.literal("-"), z.literal("NaN"), z.string()].map((other) => z.union([z.number(), other]).nullable());
  await expectRows(unions, [["NaN", "NaN", "NaN"]], [[null, "NaN", "NaN"]]);
});

describe("\\N", () => {
  const value = z.object({ id: z.int(), s: z.string().nullable() });
  const text = { id: 1, s: "\\N" };

  test("is null wherever the schema allows, and otherwise text", async () => {
    const items = [z.string(), z.enum(["a"]), z.array(z.int()), z.instanceof(Uint8Array), z.int()];
    const cells = ["\\N", ...items.map(() => "\\N")];
    await expectRows(
      [z.string(), ...items.map((item) => item.nullable())],
      [cells],
      [["\\N", ...items.map(() => null)]],
    );
  });

  test("is text in quotes, and shows that empty quotes are an empty string", async () => {
    const values = await valuesOf(from.csv({ value }), 'id,s\n1,"\\N"\n2,\\N\n3,""\n4,"word"\n');
    expect(values.map(({ s }) => s)).toEqual(["\\N", null, "", "word"]);
  });

  test("is quoted by to.csv, and refused by to.text where it would be read as null", async () => {
    expect((await write(to.csv({ value }), [[null, text]])).text).toBe('id,s\n1,"\\N"\n');
    expect((await write(to.text({ value }), [[null, text]])).refusals).toEqual([bad(/read back as null/)]);
    expect((await write(to.text(), [[null, "\\N"]])).text).toBe("\\N\n");
    const choice = z.union([z.int(), z.string()]).nullable();
    const written = await write(to.text({ value: choice }), [[null, "\\N"]]);
    expect(await valuesOf(from.text({ value: choice }), written.text)).toEqual(["\\N"]);
  });

  test("is text in the files that Millrace's own _SUCCESS lists, as the first release wrote it bare", async () => {
    const name = "day=1/part-r-00000";
    const folder = makeFolder({
      "ours/_SUCCESS": JSON.stringify({ millrace: 1, job: "old", files: [{ name, bytes: 5, records: 1 }] }),
      [`ours/${name}`]: "1\t\\N\n",
      "hive/_SUCCESS": "",
      [`hive/${name}`]: "1\t\\N\n",
    });
    for (const declared of readers(value)) {
      const valuesAt = async (path) => (await readFile(declared, join(folder, path))).map(([, row]) => row);
      expect(await valuesAt("ours")).toEqual([text]);
      expect(await valuesAt(`ours/${name}`)).toEqual([text]);
      expect(await valuesAt("hive")).toEqual([{ id: 1, s: null }]);
    }
  });
});
