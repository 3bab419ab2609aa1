/** What a flow leaves to its readers: `where`, and the fields that it does not use. */
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { query } from "../formats/json/duckdb.js";
import { makeFolder, makeJob } from "../support/project.js";
import { runJob } from "../support/run.js";

const SALES = `select i as id, 2024 + i // 4096 as year, date '2026-01-01' + (i % 50)::int as day,
  (nullif(i % 11, 3) / 4)::decimal(9, 2) as price, ' n' || i % 3 as name, 'many' as misfit from range(12288) as t(i)`;

function flowOver(format: string, chain: string, more = "", rules = ""): string {
  return makeJob({
    "flow.ts": `import { decimal, defineFlow, from, to } from "millrace";
      import * as z from "zod";
      const value = z.object({
        id: z.int(), year: z.int(), day: z.date(), price: decimal(2).nullable(), name: z.string(), misfit: z.date(), ${more}
      })${rules};
      export default defineFlow({
        name: "test",
        input: from.${format}({ value }),
        params: z.object({ year: z.int().default(2025) }),
        build: (rows, params) => rows${chain}.write(to.jsonl()),
      });`,
  });
}

async function salesAs(format: string): Promise<string> {
  const folder = join(makeFolder(), "sales");
  await query(`copy (${SALES}) to '${folder}' (format ${format}, partition_by (year))`);
  return folder;
}

const TOTAL = `.aggregate((a) => ({ sales: a.count(), total: a.sum("price") }))`;

async function totalWhere(condition: string): Promise<object> {
  return (
    await query(`select count(*)::int as sales, sum(price)::double as total from (${SALES}) where ${condition}`)
  )[0];
}

describe.each([
  ["parquet", "parquet", 4096],
  ["csv", "csv", 4096],
  ["jsonl", "json", 12288],
])("a flow over %s", (format, written, recordsRead) => {
  const chain = `.where({ year: params.year, day: { lt: new Date("2026-01-09T00:00:00.001Z") } }).where({ price: { not: 0.25 } })`;

  test("gives DuckDB's answer from the fields and folders that it needs", async () => {
    const { lines, summary } = await runJob(flowOver(format, chain + TOTAL), { input: await salesAs(written) });
    expect(JSON.parse(lines[0])).toEqual(await totalWhere("year = 2025 and day <= '2026-01-09' and price <> 0.25"));
    expect(summary.counters.MAP_INPUT_RECORDS).toBe(recordsRead);
  });

  test("does not take an input in which nothing passes for an empty one", async () => {
    const [job, input] = [flowOver(format, `.where({ year: params.year })${TOTAL}`), await salesAs(written)];
    const { output } = await runJob(job, { input });
    const { lines } = await runJob(job, { input, output, overwrite: true, params: { year: 1999 } });
    expect(lines.map((line) => JSON.parse(line))).toEqual([{ sales: 0, total: 0 }]);
  });
});

test("where sees a field after its default or transform, and still skips by the other fields", async () => {
  const more = "...{ name: z.string().trim(), extra: z.int().default(7) }";
  const job = flowOver("parquet", `.where({ year: 2025, name: "n1", extra: 7 })${TOTAL}`, more);
  const { lines, summary } = await runJob(job, { input: await salesAs("parquet") });
  expect(JSON.parse(lines[0])).toEqual(await totalWhere("year = 2025 and name = ' n1'"));
  expect(summary.counters.MAP_INPUT_RECORDS).toBe(4096);
});

test("where sees a row after the schema has overwritten it", async () => {
  const rules = ".omit({ misfit: true }).overwrite((row) => ({ ...row, year: row.year + 1 }))";
  const job = flowOver("parquet", `.where({ year: 2025 })${TOTAL}`, "", rules);
  const { lines } = await runJob(job, { input: await salesAs("parquet") });
  expect(JSON.parse(lines[0])).toEqual(await totalWhere("year = 2024"));
});
