/** A flow reads Parquet a block of columns at a time, and must see what it would see record by record. */
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { query } from "../formats/json/duckdb.js";
import { makeFolder, makeJob } from "../support/project.js";
import { runJob } from "../support/run.js";

const ROWS = `select (i * 7919 - 50000000)::bigint as id, i::int as small, i % 7 as few, (i / 100 - 9)::decimal(15, 2) as price,
  (i % 5)::decimal(4, 1) as rate, nullif(i % 4, 1) as maybe, i / 8 as share, 'n' || i % 3 as name, 'text ' || i as text,
  date '2026-01-01' + (i % 9)::int as day, i % 2 = 0 as flag, repeat('é', i % 90) || i as long,
  if(i = 777, 'nan'::double, i) as odd, if(i % 9 = 0, null, i / 4) as gappy, day as midnight,
  make_timestamp(nullif(i % 11, 3) * i * 999999937) as moment from range(20000) as t(i)`;

function flowOf(chain: string, overrides = ""): string {
  return makeJob({
    "flow.ts": `import { decimal, defineFlow, from, to } from "millrace";
      import * as z from "zod";
      const value = z.object({
        id: z.int(), small: z.int32(), few: z.int(), price: decimal(2), rate: decimal(2), maybe: z.int().nullable(),
        share: z.number(), name: z.enum(["n0", "n1", "n2"]), text: z.string(), day: z.iso.date(), flag: z.boolean(),
        long: z.string(), gappy: z.number().nullable(), midnight: z.date(), moment: z.date().nullable(),
        ...{ ${overrides} },
      });
      export default defineFlow({ name: "test", input: from.parquet({ value }), build: (rows) => rows${chain}.write(to.jsonl()) });`,
  });
}

async function parquetOf(sql: string): Promise<string> {
  const path = join(makeFolder(), "rows.parquet");
  await query(`copy (${sql}) to '${path}'`);
  return path;
}

test("every kind of column gives the rows that it gives one by one", async () => {
  const [flow, input] = [flowOf(".where({ few: { not: 3 } })"), await parquetOf(ROWS)];
  const inBatches = await runJob(flow, { input });
  // Records that may be set aside are read singly.
  const singly = await runJob(flow, { input, maxBadRecords: 1 });
  expect(inBatches.lines).toHaveLength(17_143);
  expect(inBatches.lines).toEqual(singly.lines);
});

test.each([
  ["dense", "small", "few"],
  ["sparse", "small * 40", "small * 20"],
  ["scattered", "id * 1000", "id * 500"],
])("a join on %s integers, and an aggregate, give DuckDB's answer", async (_, left, right) => {
  const rows = `select * replace ((${left})::bigint as id, (${right})::bigint as few) from (${ROWS})`;
  const input = await parquetOf(rows);
  const flow = makeJob({
    "flow.ts": `import { decimal, defineFlow, from, to } from "millrace";
      import * as z from "zod";
      const port = from.parquet({ value: z.object({ id: z.int(), few: z.int(), price: decimal(2), name: z.string() }) });
      export default defineFlow({
        name: "test",
        inputs: { left: port, right: port },
        build: ({ left, right }) => left.pick("few", "price").join(right.pick("id", "name"), { on: { few: "id" }, kind: "left" })
          .groupBy("name").aggregate((a) => ({ rows: a.count(), total: a.sum("price") })).sortBy({ name: "asc" }).write(to.jsonl()),
      });`,
  });
  const { lines } = await runJob(flow, { input: { left: input, right: input } });
  const totals = "b.name, count(*)::int as rows, sum(a.price)::double as total";
  const expected = await query(
    `select ${totals} from (${rows}) a left join (${rows}) b on a.few = b.id group by 1 order by 1`,
  );
  expect(lines.map((line) => JSON.parse(line))).toEqual(expected);
});

describe("a failure names its row", () => {
  test.each([
    ["a null", "", "maybe: z.int()", /row 1: .*maybe/],
    ["an entry of a dictionary", "", 'name: z.enum(["n0", "n1"])', /row 2: .*name/],
    ["a float that is not a number", "", "odd: z.number()", /row 777: .*odd/],
    ["a decimal with more places", "", "price: decimal(1)", /row 1: .*price/],
    [
      "a function",
      '.filter(({ small }, ctx) => small !== 12345 || ctx.reject("no"))',
      "",
      /row 12345: filter at flow.ts:\d+: no/,
    ],
  ])("for %s", async (_, chain, overrides, message) => {
    await expect(runJob(flowOf(chain, overrides), { input: await parquetOf(ROWS) })).rejects.toThrow(message);
  });
});
