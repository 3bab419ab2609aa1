import { readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import * as z from "zod";
import { decimal } from "../../../dsl/index.js";
import { wideFromScaled } from "../../../runtime/codec/decimal.js";
import * as csv from "../../../runtime/formats/csv/index.js";
import * as intermediate from "../../../runtime/formats/intermediate/index.js";
import * as jsonl from "../../../runtime/formats/jsonl/index.js";
import * as parquet from "../../../runtime/formats/parquet/index.js";
import * as sequenceFile from "../../../runtime/formats/sequence-file/index.js";
import * as text from "../../../runtime/formats/text/index.js";
import { testJob } from "../../../runtime/testing/test-job.js";
import { jobSource, makeFolder, wireJob } from "../../support/project.js";
import { millrace, runJob } from "../../support/run.js";
import { drafted } from "./drafted.js";
import { parquetOf, query } from "./duckdb.js";
import { fileOf, keyless, read, write } from "./support.js";

const wide = (places: number) => decimal(places, { as: "string" });
const seed = Number(process.env.TEST_SEED ?? 1);
const IMPORT = 'import { decimal } from "millrace";';

const textOf = (digits: number, places: number) =>
  fc
    .integer({ min: 1, max: digits })
    .chain((count) => fc.bigInt(1n - 10n ** BigInt(count), 10n ** BigInt(count) - 1n))
    .map((scaled) => wideFromScaled(scaled, places));
const days = fc
  .date({ min: new Date("0001-01-01"), max: new Date("9999-12-31"), noInvalidDate: true })
  .map((date) => date.toISOString().slice(0, 10));

describe.each([0, 2, 3, 15])("with %d places", (places) => {
  const value = z.object({
    price: decimal(places),
    total: wide(places).nullable(),
    day: z.iso.date().nullable(),
    prices: z.array(decimal(places)),
    totals: z.map(z.iso.date(), wide(places)),
  });
  const records = fc.record({
    price: textOf(15, places).map(Number),
    total: fc.option(textOf(38, places)),
    day: fc.option(days),
    prices: fc.array(textOf(15, places).map(Number), { maxLength: 2 }),
    totals: fc.array(fc.tuple(days, textOf(38, places)), { maxLength: 2 }).map((pairs) => new Map(pairs)),
  });
  const rows = fc.sample(records, { seed, numRuns: 200 });
  const repeated = [...rows, ...rows, ...rows, ...rows];

  test.each(Object.entries({ csv, text, jsonl, parquet, intermediate }))(
    "%s reads what it wrote",
    async (_, format) => {
      for (const given of [rows, repeated]) {
        const { path } = await write(format.output, keyless(given), { value });
        expect(await read(format.input, path, { value })).toMatchObject({ values: given, bad: [] });
      }
    },
  );

  test("a SequenceFile reads what it wrote", async () => {
    for (const [schema, values] of [
      [decimal(places), rows.map(({ price }) => price)],
      [wide(places), rows.flatMap(({ total }) => total ?? [])],
    ] as const) {
      const { path } = await write(sequenceFile.output, keyless(values), { value: schema });
      expect((await read(sequenceFile.input, path, { key: z.null(), value: schema })).values).toEqual(values);
    }
  });

  test("DuckDB finds the types, values and bounds, and what it writes is read back", async () => {
    for (const given of [rows, repeated]) {
      const { path } = await write(parquet.output, keyless(given), { value });
      expect((await query(`DESCRIBE FROM '${path}'`)).map((column) => column.column_type)).toEqual([
        `DECIMAL(15,${places})`,
        `DECIMAL(38,${places})`,
        "DATE",
        `DECIMAL(15,${places})[]`,
        `MAP(DATE, DECIMAL(38,${places}))`,
      ]);
      const found = await query(`SELECT price::TEXT AS price, total::TEXT AS total, day::TEXT AS day FROM '${path}'`);
      expect(found.map((row) => ({ ...row, price: Number(row.price) }))).toEqual(
        given.map(({ price, total, day }) => ({ price, total, day })),
      );
      for (const name of ["price", "total", "day"]) {
        const bounds = `SELECT stats_min_value AS low, stats_max_value AS high FROM parquet_metadata('${path}')`;
        expect(await query(`${bounds} WHERE path_in_schema = '${name}'`)).toEqual(
          await query(
            `SELECT min(v)::TEXT AS low, max(v)::TEXT AS high FROM (SELECT list(${name}) l FROM '${path}'), unnest(l) t(v)`,
          ),
        );
      }
      expect((await read(parquet.input, await parquetOf(`FROM '${path}'`), { value })).values).toEqual(given);
    }
  });
});

const sale = z.object({ price: decimal(2), total: wide(3).nullable() });
const reasons = ({ bad }) => bad.map(({ reason }) => reason);
const TOO_MANY = expect.stringMatching(/(price|total).* has more than \d decimal places/);

test("text has exactly its places", async () => {
  const rows = keyless([
    { price: 1.005, total: "-.0005" },
    { price: -0.001, total: "12" },
  ]);
  const written = async (format, options = {}) =>
    String((await write(format.output, rows, { value: sale, ...options })).bytes);
  expect(await written(csv)).toBe("price,total\n1.01,-0.001\n0.00,12.000\n");
  expect(await written(text, { raw: true, separator: "::" })).toMatch(/^1\.01\D+-0\.001\n0\.00\D+12\.000\n$/);
  expect(await written(jsonl)).toBe('{"price":1.01,"total":"-0.001"}\n{"price":0.00,"total":"12.000"}\n');
});

test("CSV takes any spelling of a number, and no more places", async () => {
  const cells = "1.234,5;1.234,5\n1,500000000000000000;NULL\n1,001;1\n1,00000000000000000001;1\n1;1,0001\n";
  const found = await read(csv.input, fileOf(`price;total\n${cells}`), { value: sale });
  expect(found.values).toEqual([
    { price: 1234.5, total: "1234.500" },
    { price: 1.5, total: null },
  ]);
  expect(reasons(found)).toEqual([TOO_MANY, TOO_MANY, TOO_MANY]);
});

test("JSON takes a number or a string for either kind", async () => {
  const lines = [
    '{"price":"1.50","total":12345678901234567890.5}',
    '{"price":1.00000000000000000001,"total":null}',
    '{"price":1,"total":"0.0001"}',
  ];
  const found = await read(jsonl.input, fileOf(lines.join("\n")), { value: sale });
  expect(found.values).toEqual([{ price: 1.5, total: "12345678901234567890.500" }]);
  expect(reasons(found)).toEqual([TOO_MANY, TOO_MANY]);
  const nested = await read(jsonl.input, fileOf("[1.5]\n[12345678901234567890.5]"), { value: z.array(wide(1)) });
  expect([nested.values, reasons(nested)]).toEqual([[["1.5"]], [expect.stringContaining("may have lost digits")]]);
});

test("checks, catches and unions apply as to any other schema", async () => {
  const value = z.object({
    price: decimal(2).catch(0),
    least: decimal(2).min(1),
    when: z.union([z.iso.date(), z.iso.datetime()]),
    day: z.iso.date().catch("2000-01-01"),
  });
  const row = { price: 1.001, least: 1, when: "2026-01-31T00:00:00Z", day: "2026-02-30" };
  const rows = [row, { ...row, least: 0.5 }];
  const files = [
    [jsonl, rows.map((each) => JSON.stringify(each))],
    [csv, [Object.keys(row), ...rows.map(Object.values)]],
  ] as const;
  for (const [format, lines] of files) {
    const found = await read(format.input, fileOf(lines.join("\n")), { value });
    expect(found.values).toEqual([{ ...row, price: 0, day: "2000-01-01" }]);
    expect(reasons(found)).toEqual([expect.stringContaining("least")]);
  }
});

test("a Parquet column of any scale, or of integers, is read where no digit is lost", async () => {
  for (const type of ["DECIMAL(9,4)", "DECIMAL(18,4)", "DECIMAL(38,30)"]) {
    const path = await parquetOf(`SELECT v::${type} AS price, price AS total FROM unnest([-1.5, 1.001]) t(v)`);
    const found = await read(parquet.input, path, { value: sale });
    expect([found.values, reasons(found)]).toEqual([[{ price: -1.5, total: "-1.500" }], [TOO_MANY]]);
  }
  const integers = await parquetOf("SELECT 7 AS price, 9007199254740993 AS total");
  expect((await read(parquet.input, integers, { value: sale })).values).toEqual([
    { price: 7, total: "9007199254740993.000" },
  ]);
  const long = await parquetOf("SELECT 12345678901234.56::DECIMAL(18,2) AS price, 1 AS total");
  expect(reasons(await read(parquet.input, long, { value: sale }))).toEqual([expect.stringContaining('as: "string"')]);
});

test("a day is read from a STRING column too, and must be in the calendar", async () => {
  const path = await parquetOf("SELECT unnest(['2024-02-29', '2026-02-29']) AS day");
  const found = await read(parquet.input, path, { value: z.object({ day: z.iso.date() }) });
  expect(found.values).toEqual([{ day: "2024-02-29" }]);
  expect(reasons(found)).toEqual(['V1.day: expected a date such as "2026-01-31", found "2026-02-29"']);
});

test("a job's sums are DuckDB's, in the order of its wide keys", async () => {
  const input =
    await parquetOf(`SELECT ((i % 12 - 3) * 2.5)::DECIMAL(38,1) AS rate, (i * 7919 % 100003 / 100)::DECIMAL(9,2) AS price
    FROM range(60000) t(i)`);
  const members = `input: from.parquet({ value: z.object({ rate, price: decimal(2) }) }),
    shuffle: { key: rate, value: decimal(2), combine: true, partition: "range" }, output: to.text({ key: rate, value: decimal(2) })`;
  const add = "[...values].reduce((a, b) => a + b)";
  const job = {
    "job.ts": jobSource(members, `${IMPORT} const rate = decimal(1, { as: "string" });`),
    "mapper.ts": "export const map = (_, { rate, price }, ctx) => ctx.emit(rate, price * 1.175);",
    "combiner.ts": `export const combine = (_, values) => ${add};`,
    "reducer.ts": `export const reduce = (rate, values, ctx) => ctx.emit(rate, ${add});`,
  };
  const sums = await query(
    `SELECT rate || chr(9) || sum(round(price * 1.175, 2)) AS line FROM '${input}' GROUP BY rate ORDER BY rate`,
  );
  expect((await runJob(job, { input, reducers: 2 })).lines).toEqual(sums.map(({ line }) => line));
});

test("a custom format and a test get rounded values, and a custom input's must be exact", async () => {
  const formats = `${IMPORT} import { sourceOfPairs } from "millrace/formats";
    const prices = {
      plan: async () => [{ path: "prices", start: 0, length: 1 }],
      open: async (_split, _options, ctx) => sourceOfPairs([[null, 1], [null, 1.001]], ctx),
    };
    const lines = { prepare: async () => ({ open: (out) => ({ write: (_, value) => out.append(Buffer.from(value + "\\n")) }) }) };`;
  const mapper = { "mapper.ts": "export const map = (_, price, ctx) => ctx.emit(null, [price / 3]);" };
  const output = "output: to.custom({ format: lines, key: z.null(), value: z.array(decimal(2)) })";
  const custom = jobSource(
    `input: from.custom({ format: prices, key: z.null(), value: decimal(2) }), ${output}`,
    formats,
  );
  const { lines, summary } = await runJob({ "job.ts": custom, ...mapper }, { maxBadRecords: 1 });
  expect([lines, summary.counters.BAD_RECORDS]).toEqual([["0.33"], 1]);
  const plain = jobSource(
    "input: from.text({ value: decimal(2) }), output: to.jsonl({ value: z.array(decimal(2)) })",
    IMPORT,
  );
  const tested = await testJob(await wireJob({ "job.ts": plain, ...mapper })).run({ input: { contents: "2\n" } });
  expect(tested.output).toEqual([[null, [0.67]]]);
});

test("parameters are read as an input's cells are", async () => {
  const members = `input: from.text(), output: to.jsonl({ value: z.string() }),
    params: z.object({ rate: decimal(2), limit: decimal(2, { as: "string" }), since: z.iso.date() })`;
  const mapper = "export const map = (_, __, ctx) => ctx.emit(null, Object.values(ctx.params).join());";
  const job = testJob(await wireJob({ "job.ts": jobSource(members, IMPORT), "mapper.ts": mapper }));
  const params = { rate: 0.5, limit: "7", since: "2026-01-31" };
  const run = (changed = {}) => job.run({ input: { contents: "a\n" }, params: { ...params, ...changed } });
  expect((await run()).output).toEqual([[null, "0.5,7.00,2026-01-31"]]);
  await expect(run({ rate: "0.125" })).rejects.toThrow(/rate.* more than 2 decimal places/);
  await expect(run({ since: "2026-02-30" })).rejects.toThrow(/since: expected a date/);
});

describe("drafts", () => {
  const fieldsOf = ({ source }) =>
    source.match(/(?<=^ {4}\w+: ).*(?=,$)/gm).map((field) => field.replace(".nullable()", ""));

  test("Parquet's types are kept, and widened where files differ", async () => {
    const first = await parquetOf(
      "SELECT 1.5::DECIMAL(9,2) a, 1.5::DECIMAL(18,3) b, DATE '2026-01-31' c, 1.5::DECIMAL(9,1) d, c e",
    );
    expect(fieldsOf(await drafted(first))).toEqual([
      "decimal(2)",
      'decimal(3, { as: "string" })',
      "z.iso.date()",
      "decimal(1)",
      "z.iso.date()",
    ]);
    const second = await parquetOf(
      "SELECT 1.0001::DECIMAL(9,4) a, 1 b, DATE '2026-01-31' c, 0.123::DOUBLE d, c::TIMESTAMP_MS e",
    );
    const both = makeFolder({ "a.parquet": readFileSync(first), "b.parquet": readFileSync(second) });
    expect(fieldsOf(await drafted(both))).toEqual([
      "decimal(4)",
      'decimal(3, { as: "string" })',
      "z.iso.date()",
      "z.number()",
      "z.date()",
    ]);
  });

  test("money in text is a decimal on request", async () => {
    const table = fileOf("a;b;c;d;e\n1.234,50;3;0,1250;0,123;1\n2,00;0,25;1,0000;0,1;2\n");
    expect(fieldsOf(await drafted(table, { decimals: true }))).toEqual([
      "decimal(2)",
      "decimal(2)",
      "decimal(4)",
      "z.number()",
      "z.int()",
    ]);
    expect((await drafted(table)).source).not.toContain("decimal(");
    const lines = fileOf('{"a":1.5,"b":0.12345}\n{"a":2.25,"b":1}\n');
    expect(fieldsOf(await drafted(lines, { decimals: true }))).toEqual(["decimal(2)", "z.number()"]);
  });

  test("new --from makes a job that runs", async () => {
    const input = await parquetOf("SELECT 1.5::DECIMAL(9,2) price, DATE '2026-01-31' sold");
    const job = join(makeFolder(), "sales");
    expect((await millrace(["new", job, "--from", input])).status).toBe(0);
    expect((await runJob(job, { input })).lines).toEqual(["records\t1"]);
  });
});
