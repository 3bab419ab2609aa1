import { parse } from "csv-parse/sync";
import fc from "fast-check";
import iconv from "iconv-lite";
import { expect, test } from "vitest";
import * as z from "zod";
import { from } from "../../../dsl/index.js";
import { comparable, fileOf, read, readFile, readSplits, upTo, valuesOf } from "./support.js";

const value = z.tuple([z.string(), z.string()]);
const pairs = (options) => from.csv({ value, header: false, delimiter: ",", ...options });
const textOf = (units, maxLength) => fc.string({ unit: fc.constantFrom(...units), maxLength, size: "max" });
const noise = textOf(["a", "a", "é", ",", ",", '"', '"', '""', "\n", "\n", "\r\n", "\r", " ", "\t", "1"], 40);
const markedNoise = textOf(["a", "a", ",", '"', "\n", "\n", "\r\n", "\r", " ", "\\", "\\", "#"], 40);
const settings = fc.record({ splitSize: fc.integer({ min: 1, max: 30 }), blockBytes: fc.integer({ min: 1, max: 20 }) });
const quoted = (cell) => `"${cell.replaceAll('"', '""')}"`;
const hasText = (row) => row.some((cell) => cell.trim() !== "");
const byCsvParse = (content) =>
  parse(content, { bom: true, record_delimiter: ["\r\n", "\n", "\r"], skip_empty_lines: true });

test("a well-formed file gives csv-parse's rows, wherever it is cut", async () => {
  const cell = fc.oneof(textOf(["a", "é", " ", "1", "\t"], 9), textOf(["a", ",", '"', "\n", "\r\n"], 6).map(quoted));
  const row = fc
    .tuple(cell, cell, fc.constantFrom("\n", "\n", "\r\n", "\r", "\n\n"))
    .map(([a, b, end]) => `${a},${b}${end}`);
  const files = fc.tuple(fc.constantFrom("", "\ufeff"), fc.array(row), fc.constantFrom("", "x,y", 'x,"y"'));
  const property = fc.asyncProperty(files, settings, async ([mark, rows, last], setting) => {
    const content = mark + rows.join("") + last;
    // A low limit makes each cut work from a window, and not from the start of the file.
    const ours = await valuesOf(pairs({ maxLineBytes: 40 }), content, setting);
    expect(ours.filter(hasText)).toEqual(byCsvParse(content).filter(hasText));
  });
  await fc.assert(property, { seed: 6, numRuns: 400 });
});

test("any bytes give csv-parse's rows or a refusal", async () => {
  const withoutLoneReturns = noise.map((text) => text.replace(/\r(?!\n)/g, ""));
  const property = fc.asyncProperty(withoutLoneReturns, async (content) => {
    let theirs = [];
    try {
      theirs = byCsvParse(content);
    } catch {
      return;
    }
    const rows = theirs.filter(hasText);
    const ours = await valuesOf(pairs(), content).catch((error) => [error.message]);
    if (rows.every((row) => row.length === 2)) expect(ours.filter(hasText)).toEqual(rows);
    else if (rows[0].length < 2) expect(ours).toContainEqual(expect.stringMatching(/has 1 cell|not closed/));
  });
  await fc.assert(property, { seed: 7, numRuns: 1500 });
});

test.each([
  [{}, noise],
  [{ escape: "\\", comment: "#" }, markedNoise],
  [{ escape: "\\", quote: false }, markedNoise],
])("a malformed file fails, or gives the same records, at every split size, with %j", async (options, contents) => {
  const outcome = (...given) => read(...given).then(comparable, (error) => error.name);
  const limits = fc.integer({ min: 2, max: 30 });
  const property = fc.asyncProperty(contents, settings, limits, async (content, setting, limit) => {
    const declared = pairs({ ...options, maxLineBytes: limit });
    expect(await outcome(declared, content, setting)).toEqual(await outcome(declared, content));
  });
  await fc.assert(property, { seed: 8, numRuns: 500 });
});

test("numbers and gaps read in one pass equal those read from marked cells", async () => {
  const cells = fc.constantFrom(
    "1",
    "2",
    "3",
    "-4",
    "-2.5",
    "",
    "",
    " 3",
    "x",
    "é",
    "'=a",
    "1e2",
    "12345678901234567",
    "NULL",
    "4\t",
    "-",
    "\\",
    "x\ry",
  );
  const rows = fc.array(fc.tuple(fc.array(cells, { minLength: 3, maxLength: 5 }), fc.constantFrom("\n", "\r\n")));
  const schema = z.object({ a: z.string().optional(), b: z.number().nullable(), c: z.int(), d: z.string().nullable() });
  const declared = from.csv({ key: z.null(), value: schema, header: false, delimiter: "," });
  const outcomes = async (content) => (await read(declared, content)).map((record) => record.line ?? record);
  const property = fc.asyncProperty(rows, async (given) => {
    const spelled = (spell) =>
      `${"a,1,1,d\n".repeat(12)}${given.map(([row, end]) => row.map((cell) => cell && spell(cell)).join(",") + end).join("")}`;
    expect(await outcomes(spelled(String))).toEqual(await outcomes(spelled(quoted)));
  });
  await fc.assert(property, { seed: 9, numRuns: 500 });
});

test("quoted text that looks like rows is never taken for rows, however long", async () => {
  const fake = upTo(30_000)
    .map((n) => `${n},fake\n`)
    .join("");
  const rows = [
    ["1", "before"],
    ["2", fake],
    ["3", ""],
    ["4", `${fake}"`],
    ["5", "after"],
  ];
  const content = `title\nvalue1,value2\n${rows.map(([id, text]) => `${id},${quoted(text)}\n`).join("")}`;
  expect(await valuesOf(from.csv({ value }), content, { splitSize: 50_000 })).toEqual(rows);
});

test("quotes that make sense either way round are traced to the start of the file", async () => {
  const content = '"\n",",\n"\n'.repeat(40);
  const whole = await read(pairs(), content);
  expect(whole).toHaveLength(40);
  for (const splitSize of upTo(25))
    expect(await read(pairs({ maxLineBytes: 12 }), content, { splitSize })).toEqual(whole);
});

test("quotes after padding hide line breaks at every cut", async () => {
  const content = `value1, value2\n${'a,   "b\n1, 2"\nc, d  "\n'.repeat(6)}`;
  const rows = upTo(6).flatMap(() => [
    ["a", "b\n1, 2"],
    ["c", 'd  "'],
  ]);
  for (const splitSize of upTo(30)) {
    expect(await valuesOf(from.csv({ value, maxLineBytes: 20 }), content, { splitSize, blockBytes: 2 })).toEqual(rows);
  }
});

test("the header applies to every split, in GBK too, even when a cut falls above it", async () => {
  const declared = from.csv({ value: z.object({ 数: z.int(), 名: z.string() }), encoding: "gbk" });
  const path = fileOf(iconv.encode('报表 "一\r\n\r\n名;x;数\r\n"億\n;";;1\r\n乙;;2\r\n', "gbk"));
  for (const splitSize of upTo(40)) {
    expect(await readFile(declared, path, { splitSize })).toEqual([
      [21, { 数: 1, 名: "億\n;" }],
      [32, { 数: 2, 名: "乙" }],
    ]);
  }
  expect((await readSplits(declared, path, { splitSize: 10 })).length).toBeGreaterThan(1);
});

test("a row past the limit is a bad record, unless its quote hides where the next starts", async () => {
  const long = "x".repeat(300_000);
  const declared = pairs({ maxLineBytes: 1000 });
  for (const splitSize of [70_000, 1e9]) {
    expect(await valuesOf(declared, `a,b\nc,"${long}"\nd,e\n`, { splitSize })).toEqual([
      ["a", "b"],
      expect.stringMatching(/1000 bytes.*maxLineBytes/),
      ["d", "e"],
    ]);
    const runaway = read(declared, `a,b\nc,"${long}\nd,e\n`, { splitSize });
    await expect(runaway).rejects.toThrow(/line 2, offset 4 runs over several lines.*Close its quote/);
  }
});
