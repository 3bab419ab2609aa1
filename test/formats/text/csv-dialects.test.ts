import fc from "fast-check";
import { describe, expect, test } from "vitest";
import * as z from "zod";
import { from } from "../../../dsl/index.js";
import { read, upTo, valuesOf } from "./support.js";

const value = z.object({ id: z.int(), s: z.string().nullable() });
const rowsOf = (...texts) => texts.map((s, index) => ({ id: index + 1, s }));
const textOf = (...units) => fc.string({ unit: fc.constantFrom(...units), minLength: 1, maxLength: 6 });
const settings = fc.record({ splitSize: fc.integer({ min: 1, max: 40 }), blockBytes: fc.integer({ min: 1, max: 20 }) });

async function expectAtEveryCut(declared, content, expected) {
  for (const splitSize of [1, 2, 3, 5, 7, 1e9])
    expect(await valuesOf(declared, content, { splitSize })).toEqual(expected);
}

describe("escape", () => {
  const escaped = (options) => from.csv({ value, escape: "\\", maxLineBytes: 60, ...options });
  const texts = fc.array(fc.option(textOf("a", "t", "N", "0", "é", "\\", '"', ",", "\t", "\n", "\r\n", "\0")));
  const mysql = (text, special) => text.replace(special, (found) => `\\${found === "\0" ? "0" : found}`);
  const inQuotes = (text) => `"${text.replace(/["\\]/g, "\\$&")}"`;
  const letters = { "\t": "t", "\n": "n", "\r": "r", "\\": "\\" };

  test.each([
    ["Spark", ",", {}, (text) => (/[",\r\n]|^\\N$/.test(text) ? inQuotes(text) : text), '"a,b"'],
    ["MySQL", "\t", { quote: false }, (text) => mysql(text, /\\|\t|\r?\n|\0/g), "a,b"],
    ["MySQL with commas", ",", { quote: false }, (text) => mysql(text, /\\|,|\r?\n|\0/g), "a\\,b"],
    ["MySQL with quotes", ",", {}, (text) => `"${mysql(text, /["\\\0]/g)}"`, '"a,b"'],
    ["PostgreSQL", "\t", { quote: false }, (text) => text.replace(/[\t\n\r\\]/g, (c) => `\\${letters[c]}`), "a,b"],
  ])("texts as %s writes them read back, wherever the file is cut", async (name, separator, options, spell, first) => {
    const property = fc.asyncProperty(texts, settings, async (given, setting) => {
      // A first row that shows the program's habits. Spark leaves this path bare.
      const path = name === "Spark" ? "c:\\users" : spell("c:\\users");
      const cells = [first, path, ...given.map((text) => (text === null ? "\\N" : spell(text)))];
      const content = ["id", ...upTo(cells.length)].map((id, index) => `${id}${separator}${cells[index - 1] ?? "s"}\n`);
      expect(await valuesOf(escaped(options), content.join(""), setting)).toEqual(rowsOf("a,b", "c:\\users", ...given));
    });
    await fc.assert(property, { seed: 21, numRuns: 60 });
  });

  test("a dump is read without quote: false, and Spark's bare backslashes stay", async () => {
    await expectAtEveryCut(
      escaped(),
      "id\ts\n1\tc:\\\\tmp\n2\ta\\\tb\n3\ta\\\nb\\n\n4\t\\N\n5\t\\\\N\n",
      rowsOf("c:\\tmp", "a\tb", "a\nb\n", null, "\\N"),
    );
    await expectAtEveryCut(escaped(), "id,s\n1,a\\,b\n2,c:\\\\tmp\n", rowsOf("a,b", "c:\\tmp"));
    await expectAtEveryCut(escaped(), "id,s\n1,c:\\tmp\\\n2,\\\\host\\share\n", rowsOf("c:\\tmp\\", "\\\\host\\share"));
    await expectAtEveryCut(escaped(), 'id,s\n1,"a,b"\n2,say \\"hi\\"\n', rowsOf("a,b", 'say "hi"'));
  });

  test("a row that needs the option names it", async () => {
    const advice = 'declare escape: "\\\\"';
    for (const content of ['id,s\n1,"say \\"hi\\" now"\n', "id\ts\n1\ta\\\tb\n"]) {
      expect(await valuesOf(from.csv({ value }), content)).toEqual([expect.stringContaining(advice)]);
    }
    await expect(read(from.csv({ value }), 'id,s\n1,"5\\""\n2,b\n')).rejects.toThrow(advice);
    await expect(read(escaped({ escape: "\\\\" }), "id,s\n")).rejects.toThrow(/one ASCII symbol/);
  });
});

describe("comment", () => {
  test.each(["#", "//"])("lines that start with %s are skipped anywhere but inside quotes", async (comment) => {
    const content = `${"# id,s,x\n".repeat(150)}id,s\n1,a # b\n# 5,"open\n2,"\n# kept"\n#\n3,#\n# end`;
    const expected = rowsOf("a # b", "\n# kept", "#").map(({ id, s }) => ({ id, s: s.replace("#", comment) }));
    for (const splitSize of [61, 1e9]) {
      const declared = from.csv({ value, comment });
      expect(await valuesOf(declared, content.replaceAll("#", comment), { splitSize })).toEqual(expected);
    }
  });

  test("a remark that is read as a row names the option", async () => {
    const advice = expect.stringContaining('declare comment: "#"');
    expect(await valuesOf(from.csv({ value }), "id,s\n# checked\n# by Ann, twice\n")).toEqual([advice, advice]);
  });
});

test("Ctrl-A is found without a header, even if each row has a comma too", async () => {
  const declared = from.csv({ value, header: false });
  expect(await valuesOf(declared, "1\x01Lee, Ann\n2\x01Roy, Bo\n")).toEqual(rowsOf("Lee, Ann", "Roy, Bo"));
});

test.each(["\n", "\r\n"])("a stray CR does not cut a row that ends with %j", async (end) => {
  const rows = `1\tleft\rright${end}2\t\r\r\rb${end}3\tc${end}`;
  const expected = rowsOf("left\rright", "\r\r\rb", "c");
  await expectAtEveryCut(from.csv({ value }), `id\ts${end}${rows}`, expected);
  await expectAtEveryCut(from.csv({ value, header: false }), rows, expected);
  expect(await read(from.csv({ value }), `id\ts${end}${rows}x\t${end}`)).toContainEqual(
    expect.objectContaining({ line: 5 }),
  );
});

describe("a quote that is not closed", () => {
  test.each([
    ["the end of the file", '2,"open\n3,c\n4,d\n'],
    ["the next quoted cell", '2,"open\n3,c\n4,"d"\n5,e\n'],
    ["a quote that leaves too many cells", '2,"open\n3,c\n4,5",x\n'],
    ["a quote in the same column of numbers", '"2,b\n3,c\n4",d\n'],
  ])("fails the run if it takes in rows up to %s", async (_, rows) => {
    for (const splitSize of [4, 1e9]) {
      const reading = read(from.csv({ value }), `id,s\n1,a\n${rows}`, { splitSize });
      await expect(reading).rejects.toThrow(/offset 9 seems to have a quote that is not closed/);
    }
  });

  test("is told from a row of several lines that is bad for another reason", async () => {
    expect(await valuesOf(from.csv({ value }), 'id,s\nx,"a\n1,b"\n"1","a","b\nc"\n2,d\n')).toEqual([
      expect.stringContaining("expected an integer"),
      expect.stringContaining("has 3 cells"),
      { id: 2, s: "d" },
    ]);
  });
});
