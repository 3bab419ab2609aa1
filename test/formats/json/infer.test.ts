import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import * as z from "zod";
import { declarationSource, draftInput } from "../../../runtime/formats/infer/draft-input.js";
import * as sequenceFile from "../../../runtime/formats/sequence-file/index.js";
import { makeFolder } from "../../support/project.js";
import { drafted } from "./drafted.js";
import { parquetOf } from "./duckdb.js";
import { fileOf, write } from "./support.js";

test("a CSV file's columns get the narrowest types that lose nothing", async () => {
  const { source } = await drafted(
    fileOf(
      "id,unit price,zip,ok,day,big,note,when\n1,2,01234,true,2026-01-02,9007199254740993,,03/04/2026\n" +
        '2,2.5,90210,NO,,1,"a, b",05/06/2026\n',
    ),
  );
  expect(source).toBe(`from.csv({
  value: z.object({
    id: z.int(),
    "unit price": z.number(),
    zip: z.string(),
    ok: z.boolean(),
    day: z.date().nullable(),
    big: z.bigint(),
    note: z.string().nullable(),
    when: z.string(),
  }),
})`);
});

test.each([
  [
    "a title and European spellings",
    "Sales;\n\nday;sum\n13/04/2026;1,5\n03/04/2026;1.234,5\n",
    { day: new Date("2026-04-03"), sum: 1234.5 },
  ],
  ["tabs and a title", "Report\na\tb\nx,y\t1\nz\t2\n", { a: "z", b: 2 }],
  ["a sep= line", "sep=:\na:b\nx:1\n", { a: "x", b: 1 }],
  ["no header", "Oslo;1.5\nRome;12.25\n", { column1: "Rome", column2: 12.25 }],
  [
    "repeated and blank headings",
    "a,a,,__proto__\n1,2,3,4\n",
    JSON.parse('{"a":1,"column2":2,"column3":3,"__proto__":4}'),
  ],
  ["the headings Yes and No", "town,Yes,No\nOslo,12,3\n", { town: "Oslo", Yes: 12, No: 3 }],
  ["years for headings", "town,2024,2025\nOslo,12,3\nRome,4,5\n", { town: "Rome", 2024: 4, 2025: 5 }],
  ["a title as wide as the table", "Sales,March 2026\ntown,sum\nOslo,12\nRome,4\n", { town: "Rome", sum: 4 }],
  ["the index of pandas", ",town\n0,Oslo\n1,Rome\n", { column1: 1, town: "Rome" }],
  ["R's row names", '"a","b"\n"x",1,2\n"y",3,4\n', { rowName: "y", a: 3, b: 4 }],
  ["remarks", "# made, today\na,b\n1,2\n# checked\n3,4\n", { a: 3, b: 4 }],
  ["Spark's escapes", 'a,b\n1,x\n2,"say \\"hi\\" now"\n', { a: 2, b: 'say "hi" now' }],
  ["a rounded id", "id,n\n7.02608E+17,1\n702608000000000001,2\n", { id: "702608000000000001", n: 2 }],
  ["microseconds", "at,n\n2026-01-02 03:04:05.123456,1\n", { at: "2026-01-02 03:04:05.123456", n: 1 }],
  ["an infinity", "a,b\n1,0.5\n2,-inf\n", { a: 2, b: Number.NEGATIVE_INFINITY }],
  ["UTF-16", Buffer.from("\ufeffa,b\r\né,1\r\n", "utf16le"), { a: "é", b: 1 }],
])("a CSV file with %s is read by its draft", async (_name, text, last) => {
  expect((await drafted(fileOf(text))).values.at(-1)).toEqual(last);
});

test.each([
  ["an access log", '10.0.0.1 - - [01/Mar/2026:10:00:00 +0000] "GET / HTTP/1.1" 200 5 "-" "curl"\n'.repeat(3)],
  ["a log with commas", "2026-03-01 10:00:00,123 INFO the server is now listening on port 80\n".repeat(3)],
  ["a log with brackets", "[2026-03-01 10:00:00] started\n[2026-03-01 10:00:01] stopped\n"],
  ["prose", "The Mill\n\nWater falls, and the wheel turns.\nThe stone grinds.\nNight comes.\n"],
  ["a list", "ann\nbob\n"],
])("%s is drafted as lines of text", async (_name, text) => {
  expect(declarationSource(await draftInput(fileOf(text)))).toBe("from.text()");
});

test("a file that is named as a table is one, even with one column", async () => {
  expect((await drafted(fileOf(gzipSync("name\nann\n"), ".CSV.gz"))).values).toEqual([{ name: "ann" }]);
});

test("JSON lines are merged into one schema", async () => {
  const lines =
    '{"id":1,"at":"2026-01-02T03:04:05Z","tags":[],"geo":{"x":1},"v":1}\n{"id":9007199254740993,"at":null,"tags":["a"],"geo":{"x":0.5,"y":2},"v":"s"}\n';
  expect((await drafted(fileOf(gzipSync(lines), ".gz"))).source).toBe(`from.jsonl({
  value: z.object({
    id: z.bigint(),
    at: z.date().nullable(),
    tags: z.array(z.string()),
    geo: z.object({
      x: z.number(),
      y: z.int().optional(),
    }),
    v: z.union([z.int(), z.string()]),
  }),
})`);
});

test("names that are data make a record", async () => {
  const lines = Array.from({ length: 100 }, (_, index) => `{"counts":{"word${index}":1}}`);
  expect((await drafted(fileOf(lines.join("\n")))).source).toContain("counts: z.record(z.string(), z.int())");
});

test("Parquet and SequenceFiles are drafted from their own schemas", async () => {
  const path = await parquetOf(
    "SELECT 1::BIGINT AS a, 1.25::DECIMAL(30,2) AS b, [{c: DATE '2026-01-02'}] AS d, MAP {1: 'x'} AS e",
  );
  expect((await drafted(path)).values).toEqual([
    { a: 1n, b: "1.25", d: [{ c: "2026-01-02" }], e: new Map([[1, "x"]]) },
  ]);
  const written = await write(sequenceFile.output, [["a", 0.5]], { key: z.string(), value: z.number() });
  expect((await drafted(written.path)).values).toEqual([0.5]);
});

test.each([
  ["", /is empty/],
  [Buffer.from("a\n\xe9\n", "latin1"), /line 2: .* not valid UTF-8.*--encoding/],
])("a sample of %j is refused with the reason", async (content, reason) => {
  await expect(draftInput(fileOf(content))).rejects.toThrow(reason);
});

test.each(['[{"a":1},{"a":2}]', '{\n  "a": 1\n}\n{\n  "a": 2\n}', '{"a":1}{"a":2}'])(
  "%j is read by its draft",
  async (text) => {
    expect((await drafted(fileOf(text))).values).toEqual([{ a: 1 }, { a: 2 }]);
  },
);

test("text is read in the encoding that is given, which the draft keeps", async () => {
  const path = fileOf(Buffer.from("caf\xe9,n\n\xe9,1\n", "latin1"));
  expect((await drafted(path, { encoding: "windows-1252" })).values).toEqual([{ café: "é", n: 1 }]);
});

test.each([
  [undefined, "The types fit all that the input holds now: 120,001 records."],
  [100_000, expect.stringContaining("come from a sample")],
])("a null in the last of many rows is found, with a sample of %s bytes", async (sampleBytes, extent) => {
  const draft = await draftInput(fileOf(`a,b\n${"12345,6789\n".repeat(120_000)}1,\n`), { sampleBytes });
  expect(declarationSource(draft)).toContain("b: z.int().nullable()");
  expect(draft.assumptions).toContainEqual(extent);
});

test("a draft says what it assumed, and which record it cannot read", async () => {
  const { assumptions } = await draftInput(fileOf("Sales\nzip;sum\n01234;1,5\n90210;2\n1;2;3\n12345;4\n", ".csv"));
  expect(assumptions).toEqual([
    'Cells are separated by ";", and the header is "zip;sum", after 1 line of titles.',
    'The decimal mark is ",".',
    '"zip" is a string, since it holds "01234".',
    "The types fit all that the input holds now: 3 records.",
    expect.stringMatching(/^1 bad record .* line 5: has 3 cells/),
  ]);
});

test("short rows are records among others, and footnotes at the end are not", async () => {
  expect((await drafted(fileOf("a,b,c\n1,2,3\n4,5\n6,7,8\n"))).values[1]).toEqual({ a: 4, b: 5, c: null });
  const draft = await draftInput(fileOf("a,b,c\n1,2,3\n4,5,6\nSource: the census\n"));
  expect(declarationSource(draft)).toContain("a: z.int(),");
  expect(draft.assumptions.at(-1)).toMatch(/^1 bad record .* line 4/);
});

test("folders supply fields, and a null partition makes its field nullable", async () => {
  const folder = makeFolder({ "t/n=1/a.csv": "a,b\n1,x\n", "t/n=__HIVE_DEFAULT_PARTITION__/a.csv": "a,b\n2,y\n" });
  expect((await drafted(join(folder, "t"))).values).toEqual([
    { a: 1, b: "x", n: 1 },
    { a: 2, b: "y", n: null },
  ]);
  const table = await parquetOf("FROM (VALUES (1, 7), (2, NULL)) AS t(a, n)", "PARTITION_BY (n)");
  expect((await drafted(table)).values).toEqual([
    { a: 1, n: 7 },
    { a: 2, n: null },
  ]);
});

test("Parquet's fine times, NaNs, infinities and VARIANT objects are kept", async () => {
  const path = await parquetOf(`SELECT TIMESTAMP '2026-01-02 03:04:05.123456' AS fine, TIMESTAMP '2026-01-02' AS whole,
    'nan'::DOUBLE AS nan, 'inf'::DOUBLE AS inf, {x: [1, 2]}::VARIANT AS v`);
  expect((await drafted(path)).values).toEqual([
    {
      fine: "2026-01-02T03:04:05.123456Z",
      whole: new Date("2026-01-02"),
      nan: null,
      inf: Number.POSITIVE_INFINITY,
      v: { x: [1, 2] },
    },
  ]);
});
