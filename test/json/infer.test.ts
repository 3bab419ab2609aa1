import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import * as z from "zod";
import { from } from "../../dsl/index.js";
import * as csv from "../../runtime/formats/csv/index.js";
import { inferSchema } from "../../runtime/formats/infer/index.js";
import * as jsonl from "../../runtime/formats/jsonl/index.js";
import * as parquet from "../../runtime/formats/parquet/index.js";
import * as sequenceFile from "../../runtime/formats/sequence-file/index.js";
import { parquetOf } from "./duckdb.js";
import { fileOf, read, write } from "./support.js";

/** Reads a file with the schema drafted from it. */
async function drafted(path) {
  const { format, source } = await inferSchema(path);
  const { key, value, options } = new Function("from", "z", `return ${source}`)(from, z);
  const declared = { ...options, value, ...(format === "sequenceFile" && { key }) };
  const { values, bad } = await read({ csv, jsonl, parquet, sequenceFile }[format].input, path, declared);
  expect(bad).toEqual([]);
  return { source, values };
}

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
  ["repeated and blank headings", "a,a,,__proto__\n1,2,3,4\n", JSON.parse('{"a":1,"column2":2,"__proto__":4}')],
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
  expect(await inferSchema(fileOf(text))).toEqual({ format: "text", source: "from.text()" });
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
    { a: 1n, b: "1.25", d: [{ c: new Date("2026-01-02") }], e: new Map([[1, "x"]]) },
  ]);
  const written = await write(sequenceFile.output, [["a", 0.5]], { key: z.string(), value: z.number() });
  expect((await drafted(written.path)).values).toEqual([0.5]);
});

test.each([
  ["", /is empty/],
  ['[{"a":1}]', /one JSON array/],
  ['{\n  "a": 1\n}', /pretty-printed/],
  [Buffer.from("a\n\xe9\n", "latin1"), /another encoding/],
])("a sample of %j is refused with the reason", async (content, reason) => {
  await expect(inferSchema(fileOf(content))).rejects.toThrow(reason);
});
