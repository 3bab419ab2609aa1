import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import * as z from "zod";
import { decimal } from "../../../dsl/index.js";
import * as csv from "../../../runtime/formats/csv/index.js";
import * as json from "../../../runtime/formats/json/index.js";
import * as jsonl from "../../../runtime/formats/jsonl/index.js";
import * as parquet from "../../../runtime/formats/parquet/index.js";
import * as text from "../../../runtime/formats/text/index.js";
import { anyWhere, passing, whereOf } from "../../support/where.js";
import { parquetOf, query } from "./duckdb.js";
import { keyless, read, scratchPath, write } from "./support.js";

/** What is read with a random `where` holds every row that passes it. Returns how many splits were saved. */
async function checkAgainstAll(format, path, declared, numRuns, tested = declared.value): Promise<number> {
  const all = await read(format, path, declared, 1);
  expect(all.bad).toEqual([]);
  const some = all.values.filter((_, index) => all.values.length < 200 || index % 512 === 0 || index % 512 === 511);
  let saved = 0;
  await fc.assert(
    fc.asyncProperty(anyWhere(tested, some), async (where) => {
      const found = await read(format, path, { ...declared, where }, 1);
      expect(passing(found.values, where)).toEqual(passing(all.values, where));
      saved += all.splits - found.splits;
    }),
    { seed: 14, numRuns },
  );
  return saved;
}

describe("where on Parquet", () => {
  const LONG = "a long text that the writer cuts short in its statistics ".repeat(6);
  const COLUMNS: [string, z.ZodType[]][] = [
    ["(n - 3)::int", [z.int(), z.bigint(), decimal(2), decimal(1, { as: "string" })]],
    ["(n * 700000000)::uinteger", [z.int()]],
    ["n::ubigint * 3000000000000000001::ubigint", [z.bigint()]],
    ["((n - 3) * 1.01)::decimal(9, 2)", [decimal(2), decimal(3), z.number(), z.string(), decimal(4, { as: "string" })]],
    ["(n * 0.01 + 9999999999999990)::decimal(18, 2)", [decimal(2, { as: "string" }), z.number()]],
    ["((n - 3) * 1.0000000001)::decimal(38, 10)", [decimal(10, { as: "string" }), decimal(10)]],
    ["if(n = 2, 'nan'::double, (n - 3) / 10)", [z.number()]],
    ["(n / 10)::float", [z.number()]],
    ["n > 3", [z.boolean()]],
    ["date '1969-12-29' + n::int", [z.date(), z.iso.date()]],
    ["date '9999-12-29' + n::int", [z.string()]],
    ["make_timestamp((n - 3) * 700)", [z.date(), z.bigint(), z.string()]],
    ["make_timestamp_ns((n - 3) * 700000)", [z.date()]],
    ["['', 'B', 'a', 'é', chr(65279) || 'x', chr(65535), '😀'][n + 1]", [z.string()]],
    [`'${LONG}' || n`, [z.string()]],
    ["(n * 3)::varchar", [z.string(), decimal(0, { as: "string" })]],
  ];

  it.each(COLUMNS)("keeps every row that passes, for %s", async (expression, schemas) => {
    // Four groups: of two values, of two and nulls, of nulls, and of three.
    const rows = `select case i // 2048 when 0 then i % 2 when 1 then nullif(1 + i % 3, 1) when 3 then 4 + i % 3 end as n
      from range(8192) as t(i)`;
    const path = await parquetOf(`select ${expression} as "The Cell" from (${rows})`, "row_group_size 2048");
    let saved = 0;
    for (const schema of schemas) {
      saved += await checkAgainstAll(parquet.input, path, { value: z.object({ theCell: schema.nullable() }) }, 25);
    }
    expect(saved).toBeGreaterThan(0);
  });

  it("keeps every row that passes in our own files, beside lists and structs", async () => {
    const flat = z.object({
      id: z.int(),
      big: z.uint64(),
      price: decimal(2).nullable(),
      wide: decimal(2, { as: "string" }),
      day: z.iso.date(),
      at: z.date(),
      name: z.string().optional(),
    });
    const value = flat.extend({ list: z.array(z.int()), inner: z.object({ id: z.int() }).nullable() });
    const rows = Array.from({ length: 40 }, (_, id) => ({
      id,
      big: BigInt(id) << 58n,
      price: id % 7 === 0 ? null : (id - 20) / 4,
      wide: `${id - 20}.25`,
      day: `2026-01-${10 + (id >> 1)}`,
      at: new Date(id - 20),
      name: id % 9 === 0 ? undefined : `${LONG}${id >> 2}`,
      list: Array(id % 3).fill(id),
      inner: id % 4 === 0 ? null : { id: -id },
    }));
    const { path } = await write(parquet.output, keyless(rows), { value }, 6);
    expect(await checkAgainstAll(parquet.input, path, { value }, 300, flat)).toBeGreaterThan(300);
  });

  it("reads only the groups and rows that pass, and keeps the rows' numbers", async () => {
    const path = await parquetOf("select i as id, i % 1000 as part from range(10240) as t(i)", "row_group_size 2048");
    const value = z.object({ id: z.int(), part: z.int() });
    const where = whereOf(value, { id: { in: [5, 7, 9005] }, part: { eq: 5 } });
    const { pairs, splits } = await read(parquet.input, path, { value, where });
    expect([splits, ...pairs]).toEqual([2, [5, { id: 5, part: 5 }], [9005, { id: 9005, part: 5 }]]);
    expect(await read(parquet.input, path, { value, where, splittable: false })).toMatchObject({ pairs, splits: 1 });
    expect((await read(parquet.input, path, { value, where: whereOf(value, { id: { lt: 0 } }) })).splits).toBe(0);
  });

  it("goes by the dates that an old Spark meant", async () => {
    const select = "select date '1500-02-20' + i::int * 5 as day from range(5) as t(i)";
    const path = await parquetOf(select, "kv_metadata {'org.apache.spark.version': '2.4.8'}");
    await checkAgainstAll(parquet.input, path, { value: z.object({ day: z.date() }) }, 100);
  });
});

describe.each([
  ["csv", csv.input],
  ["json", jsonl.input],
  ["json, array true", json.input],
])("where on the cells of %s", (format, input) => {
  const value = z.object({ id: z.int(), price: decimal(2).nullable(), name: z.string().nullable(), at: z.date() });
  const rows = `select i as id, nullif(i % 5, 2) / 4 as price, ['a', null, 'é, "b"'][1 + i % 3] as name,
    date '2026-01-01' + i::int as "at" from range(9) as t(i)`;

  it("keeps every row that passes, and drops the others", async () => {
    const path = scratchPath();
    await query(`copy (${rows}) to '${path}' (format ${format})`);
    const all = await read(input, path, { value });
    await fc.assert(
      fc.asyncProperty(anyWhere(value, all.values), async (where) => {
        const { pairs } = await read(input, path, { value, where }, 200);
        expect(pairs).toEqual(all.pairs.filter(([, row]) => passing([row], where).length > 0));
      }),
      { seed: 14, numRuns: 100 },
    );
  });
});

describe("where on partition folders", () => {
  const value = z.object({ id: z.int(), year: z.int().nullable(), shop: z.string() });
  const rows =
    "select i as id, nullif(2024 + i % 3, 2024) as year, ['a/b', 'B'][1 + i % 2] as shop from range(12) as t(i)";
  const folderOf = (files: Record<string, string>): string => {
    const folder = scratchPath();
    for (const [name, content] of Object.entries(files)) {
      mkdirSync(dirname(join(folder, name)), { recursive: true });
      writeFileSync(join(folder, name), content);
    }
    return folder;
  };

  it.each([
    ["parquet", parquet.input, {}],
    ["csv", csv.input, { splittable: false }],
    ["csv, header false", csv.input, { header: false, splittable: false }],
    ["csv, header false, delimiter '\t'", text.input, { splittable: false }],
  ])("skips the files of %s that cannot pass", async (format, input, options) => {
    const folder = scratchPath();
    await query(`copy (${rows}) to '${folder}' (format ${format}, partition_by (year, shop))`);
    await checkAgainstAll(input, folder, { value, ...options }, 40);
    const splitsFor = async (year: unknown): Promise<number> =>
      (await read(input, folder, { value, ...options, where: whereOf(value, { year: { eq: year } }) })).splits;
    expect([await splitsFor(2025), await splitsFor(null), await splitsFor(1999)]).toEqual([2, 2, 0]);
  });

  it("lets a file or a JSON record keep its own value", async () => {
    const where = whereOf(value, { year: { eq: 2026 } });
    const expected = [{ id: 2, year: 2026, shop: "a" }];
    const files = { "year=2025/shop=a/one": "id\n1\n", "year=2025/shop=a/two": "id,Year\n2,2026\n" };
    expect((await read(csv.input, folderOf(files), { value, where })).values).toEqual(expected);
    const lines = { "year=2025/shop=a/one": '{"id":1}\n{"id":2,"year":2026}\n' };
    expect(passing((await read(jsonl.input, folderOf(lines), { value, where })).values, where)).toEqual(expected);
  });

  it("finds a nullable field in the files that it skips, and still refuses one that is in none", async () => {
    const where = whereOf(value, { shop: { eq: "a" } });
    const older = { "shop=a/one": "id\n1\n" };
    const { values } = await read(csv.input, folderOf({ ...older, "shop=b/one": "id,year\n2,2026\n" }), {
      value,
      where,
    });
    expect(values).toEqual([{ id: 1, year: null, shop: "a" }]);
    await expect(read(csv.input, folderOf(older), { value, where })).rejects.toThrow(/"year" is not in/);
  });
});
