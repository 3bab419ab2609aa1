/** Aggregates that need no shuffle or no sort. */
import { join } from "node:path";
import { expect, test } from "vitest";
import { query } from "../formats/json/duckdb.js";
import { makeFolder, makeJob } from "../support/project.js";
import { runJob } from "../support/run.js";

const ROWS = "select i as id, nullif(i * 7919 % 40009, 5) as shop, i % 13 as units from range(120000) as t(i)";

async function resultOf(chain: string) {
  const input = join(makeFolder(), "rows.parquet");
  await query(`copy (${ROWS}) to '${input}'`);
  const flow = makeJob({
    "flow.ts": `import { defineFlow, from, to } from "millrace";
      import * as z from "zod";
      export default defineFlow({
        name: "test",
        input: from.parquet({ value: z.object({ id: z.int(), shop: z.int().nullable(), units: z.int() }) }),
        build: (rows) => rows${chain}.write(to.jsonl()),
      });`,
  });
  const { lines, summary } = await runJob(flow, { input });
  const rows = lines.map((line) => JSON.parse(line)).sort((a, b) => (a.shop ?? -1) - (b.shop ?? -1));
  return { rows, summary };
}

test("rows that are already grouped by an aggregate's fields are not shuffled again", async () => {
  const { rows, summary } = await resultOf(`.groupBy("shop").top(2, { id: "desc" }).where({ units: { gt: 3 } })
    .groupBy("shop").aggregate((a) => ({ total: a.sum("units") })).filter(({ total }) => total !== 9)
    .groupBy("shop").aggregate((a) => ({ most: a.max("total") }))`);
  const latest = `from (${ROWS}) qualify row_number() over (partition by shop order by id desc) <= 2`;
  const sql = `select shop::int as shop, sum(units)::int as most from (${latest}) where units > 3 group by 1 having most <> 9`;
  expect(rows).toEqual(await query(`${sql} order by 1 nulls first`));
  expect(summary.counters.MAP_OUTPUT_RECORDS).toBe(120_000);
});

test.each([
  ["sum", 'a.sum("units")', "sum(units)"],
  ["fold", "a.fold(z.array(z.int()), ({ units }) => [units], (a, b) => [a[0] + b[0]])", "[sum(units)::int]"],
])("many groups of a %s are finished in a hash table", async (kind, aggregate, sql) => {
  const { rows, summary } = await resultOf(`.groupBy("shop").aggregate((a) => ({ total: ${aggregate} }))`);
  const total = kind === "sum" ? `${sql}::int` : sql;
  expect(rows).toEqual(
    await query(`select shop::int as shop, ${total} as total from (${ROWS}) group by 1 order by 1 nulls first`),
  );
  expect(summary.counters.SHUFFLED_MAPS).toBeUndefined();
});
