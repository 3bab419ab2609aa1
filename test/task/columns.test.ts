/** A job that reads Parquet runs a loop over columns, which must act as reading a record at a time does. */
import { mkdirSync, renameSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { parquetOf } from "../formats/json/duckdb.js";
import { jobSource, makeFolder, wireJob } from "../support/project.js";
import { runOn } from "./inline.js";

const ROWS = 20_000;
const SALES = `SELECT i AS id, (i % 700 / 100)::DECIMAL(9, 2) AS price, DATE '2026-01-01' + (i // 100)::INT AS day,
  CASE WHEN i % 3 > 0 THEN 'né' || i % 5 END AS shop, i % 2 = 0 AS paid,
  CASE WHEN i % 9 > 0 THEN make_timestamp((i - 5000) * 1234567891) END AS moment, i * i * i AS large FROM range(${ROWS}) t(i)`;
const sales = await parquetOf(SALES, "ROW_GROUP_SIZE 4096");
const SALE = "id: z.int(), price: z.number(), day: z.iso.date(), shop: z.string().nullable()";
const SHOW = "ctx.emit(null, JSON.stringify([row, sale]))";

function jobOf(fields: string, mapper: string, more = "") {
  return wireJob({
    "job.ts": jobSource(`input: from.parquet({ value: z.object({ ${fields} }) }), output: to.text(), ${more}`),
    "mapper.ts": mapper,
  });
}

const on = (path: string) => ({ inputs: { input: [path] } });
const failureOf = (run: Promise<unknown>) => run.then(String, (error) => error.message);

/** Three sales in each of these folders. */
async function tableOf(...folders: string[]): Promise<string> {
  const table = makeFolder();
  for (const folder of folders) {
    mkdirSync(join(table, folder), { recursive: true });
    renameSync(await parquetOf(`${SALES} LIMIT 3`), join(table, folder, "a.parquet"));
  }
  return table;
}

/** Runs a job with its loop and without. */
function bothWays(job) {
  expect(job.inputs.input.columns).toBeDefined();
  const byRecord = { ...job, inputs: { input: { ...job.inputs.input, columns: undefined } } };
  return [job, byRecord].map((one) => () => runOn(one, {}, on(sales)));
}

test.each([
  SALE,
  "day: z.date(), shop: z.string().optional(), id: z.int64(), paid: z.boolean().transform(Number)",
  "moment: z.date().nullable(), day: z.date().optional(), large: z.int()",
  'id: z.int().min(0), shop: z.string().default("none")',
  "id: z.int(), absent: z.int().optional()",
])("the mapper gets the same rows and numbers with %s", async (fields) => {
  const mapper = `export const map = (row, sale, ctx) => {
    ctx.emit(null, JSON.stringify([row, Object.keys(sale), sale], (_, one) => typeof one === "bigint" ? one + "n" : one));
    sale.day?.setTime?.(0);
  };`;
  const [inLoop, byRecord] = bothWays(await jobOf(fields, mapper));
  const ran = await inLoop();
  expect(ran.counters.MAP_INPUT_RECORDS).toBe(ROWS);
  expect(ran.lines).toEqual((await byRecord()).lines);
});

test.each([
  ["a cell", "id: z.int(), price: z.int()", "", "row 1:"],
  ["a null", "moment: z.date()", "", "row 0:"],
  ["a check", "id: z.int().max(9000)", "", "row 9001:"],
  ["a throw", SALE, 'if (row === 12345) throw new Error("no")', "row 12345: no"],
  ["a rejected promise", SALE, 'if (row === 777) return Promise.reject(new Error("late"))', "row 777: late"],
])("%s fails the run at its own row", async (_, fields, body, place) => {
  const [inLoop, byRecord] = bothWays(await jobOf(fields, `export const map = (row) => { ${body} };`));
  const message = await failureOf(inLoop());
  expect(message).toContain(place);
  expect(message).toBe(await failureOf(byRecord()));
});

test("partition folders give the loop their fields, and a bad record where one does not fit", async () => {
  const fields = "year: z.int(), id: z.int(), since: z.date(), kind: z.string().nullable(), price: z.number()";
  const job = await jobOf(fields, `export const map = (row, sale, ctx) => { ${SHOW}; sale.since.setTime(0); };`);
  const { columns } = job.inputs.input;
  const each = vi.spyOn(columns, "each");
  const table = await tableOf("since=2026-01-02/kind=__HIVE_DEFAULT_PARTITION__/year=2026");
  const sale = (id: number) => ({ year: 2026, id, since: new Date("2026-01-02"), kind: null, price: id / 100 });
  expect((await runOn(job, {}, on(table))).lines).toEqual([0, 1, 2].map((id) => JSON.stringify([id, sale(id)])));
  expect(each).toHaveBeenCalled();
  const misfit = await tableOf("since=2026-01-02/kind=a/year=last");
  expect(await failureOf(runOn(job, {}, on(misfit)))).toMatch(/row 0: .*"year".*name of a folder/);
});

test("a mapper that starts to return promises misses no row", async () => {
  const mapper = `export const map = (row, sale, ctx) => {
    if (row % 5000 === 4321) return Promise.resolve().then(() => ${SHOW});
    ${SHOW};
  };`;
  const ran = await runOn(await jobOf("id: z.int()", mapper), {}, on(sales));
  expect(ran.lines).toEqual(Array.from({ length: ROWS }, (_, id) => JSON.stringify([id, { id }])));
  expect(ran.counters.MAP_INPUT_RECORDS).toBe(ROWS);
});

test("a side input can be left early, read by several callers, and names its bad record", async () => {
  const mapper = `export async function setup(ctx) {
    for await (const _ of ctx.side.sales) break;
    const items = ctx.side.sales[Symbol.asyncIterator]();
    const first = await Promise.all([items.next(), items.next()]);
    let count = 2;
    for await (const [row, { id }] of items) count += Number(row === id);
    return [first.map(({ value }) => value[0]), count];
  }
  export const map = (_, __, ctx) => ctx.emit(null, JSON.stringify(ctx.state));`;
  const run = async (id: string) => {
    const side = `side: { sales: from.parquet({ value: z.object({ id: ${id} }) }) }`;
    const job = await wireJob({
      "job.ts": jobSource(`input: from.text(), output: to.text(), ${side}`),
      "mapper.ts": mapper,
    });
    return runOn(job, { line: "a\n" }, { side: { sales: [sales] } });
  };
  expect((await run("z.int()")).lines).toEqual([`[[0,1],${ROWS}]`]);
  expect(await failureOf(run("z.int().max(9000)"))).toMatch(/"sales" has a bad record in .*, row 9001: /);
});

describe("a mapper's where", () => {
  const withWhere = (where: string, prefix = "") =>
    `export const where = ${where}; export const map = ${prefix} (row, sale, ctx) => { ${SHOW}; };`;
  const rowsOf = ({ lines }) => lines.map((line) => JSON.parse(line)[0]);

  test.each(["", "async"])("passes only its rows to a %s mapper, and skips row groups", async (prefix) => {
    const where = "({ since }) => ({ day: { gte: since }, price: { lt: 0.02 }, shop: { not: null } })";
    const job = await jobOf(SALE, withWhere(where, prefix), "params: z.object({ since: z.iso.date() })");
    const ran = await runOn(job, {}, { ...on(sales), params: { since: "2026-07-01" } });
    expect(rowsOf(ran)).toEqual([18200, 18901, 19600, 19601]);
    expect(ran.counters.MAP_INPUT_RECORDS).toBe(ROWS - 4 * 4096);
  });

  test("skips partition folders", async () => {
    const table = await tableOf("year=2025", "year=2026");
    const ran = await runOn(await jobOf("id: z.int(), year: z.int()", withWhere("{ year: 2026 }")), {}, on(table));
    expect(ran.lines).toEqual([0, 1, 2].map((id) => JSON.stringify([id, { id, year: 2026 }])));
    expect(ran.counters.MAP_INPUT_RECORDS).toBe(3);
  });

  test("holds for a format that tests nothing itself", async () => {
    const job = await wireJob({
      "job.ts": jobSource("input: from.jsonl({ value: z.object({ id: z.int() }) }), output: to.text()"),
      "mapper.ts": withWhere("{ id: { in: [2] } }"),
    });
    expect((await runOn(job, { "a.jsonl": '{"id":1}\n{"id":2}\n' })).lines).toEqual(['[9,{"id":2}]']);
  });

  test.each([
    ['"id > 1"', "must be tests by field"],
    ["{ cost: 1 }", 'with "cost"'],
    ["{ id: { above: 1 } }", '"above" is no test'],
    ['{ id: "one" }', "compared with a number"],
    ['{ shop: "a" }', "a default or a transform"],
  ])("%s is refused at submit", async (where, message) => {
    const job = await jobOf('id: z.int(), shop: z.string().default("")', withWhere(where));
    await expect(runOn(job, {}, on(sales))).rejects.toMatchObject({
      name: "UsageError",
      message: expect.stringContaining(message),
    });
  });
});
