/** A flow gives a format only the fields that it uses. */
import { readFileSync, writeFileSync } from "node:fs";
import fc from "fast-check";
import { expect, it } from "vitest";
import * as z from "zod";
import { decimal } from "../../../dsl/index.js";
import * as csv from "../../../runtime/formats/csv/index.js";
import * as json from "../../../runtime/formats/json/index.js";
import * as jsonl from "../../../runtime/formats/jsonl/index.js";
import * as parquet from "../../../runtime/formats/parquet/index.js";
import { parquetOf, query } from "./duckdb.js";
import { fileOf, read, scratchPath } from "./support.js";

const whole = z.object({
  id: z.int(),
  name: z.string().nullable(),
  price: decimal(2).nullable(),
  at: z.date(),
  year: z.int(),
});
const ROWS = `select i as id, ['a', 'é b', null, 'c'][1 + i % 4] || if(i = 41, ',"\n', '') as name,
  nullif(i, 7) / 4 as price, date '2026-01-01' + i::int as "at", 2025 + i % 2 as year from range(60) as t(i)`;

function only(schema: z.ZodObject, names: readonly string[]): z.ZodObject {
  return z.object(Object.fromEntries(names.map((name) => [name, schema.shape[name]])));
}

it.each([
  ["parquet", parquet.input, {}],
  ["json", jsonl.input, {}],
  ["json, array true", json.input, {}],
  ["csv", csv.input, {}],
  ["csv, header false", csv.input, { header: false }],
])("any of the fields give the same rows as all, in %s", async (format, input, options) => {
  const paths = [scratchPath(), scratchPath()];
  await query(`copy (${ROWS}) to '${paths[0]}' (format ${format})`);
  await query(`copy (${ROWS}) to '${paths[1]}' (format ${format}, partition_by (year))`);
  const subsets = fc.sample(fc.subarray(Object.keys(whole.shape), { minLength: 1 }), { seed: 14, numRuns: 8 });
  for (const path of paths) {
    const all = await read(input, path, { value: whole, ...options });
    expect(all.values).toHaveLength(60);
    for (const names of [["year"], ["name"], ...subsets]) {
      const value = only(whole, names);
      const { pairs, bad } = await read(input, path, { value, whole, ...options }, 400);
      expect([pairs, bad]).toEqual([all.pairs.map(([key, row]) => [key, value.parse(row)]), []]);
    }
  }
});

it("Parquet's other columns are not read", async () => {
  const path = await parquetOf("select i as id, 'text' || i as name from range(100) as t(i)");
  const [{ start }] = await query(
    `select data_page_offset::int as start from parquet_metadata('${path}') where column_id = 1`,
  );
  writeFileSync(path, readFileSync(path).fill(0xff, start, start + 100));
  const value = z.object({ id: z.int(), name: z.string() });
  await expect(read(parquet.input, path, { value })).rejects.toThrow(/damaged/);
  expect((await read(parquet.input, path, { value: only(value, ["id"]), whole: value })).values).toHaveLength(100);
});

it("CSV's other cells are not checked, but find the header, and a row must still be whole", async () => {
  const value = z.object({ name: z.string(), count: z.int(), size: z.int() });
  const path = fileOf("name\n\nname,count,size\na,1,2\nb,many,\nc,1\nname,count,size\nd,1,2,3\ne,1,2\r\n");
  const { values, bad } = await read(csv.input, path, { value: only(value, ["name"]), whole: value });
  expect(values.map(({ name }) => name)).toEqual(["a", "b", "e"]);
  expect(bad.map(({ raw }) => raw)).toEqual(["c,1", "name,count,size", "d,1,2,3"]);
});
