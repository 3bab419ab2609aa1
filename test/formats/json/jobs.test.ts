import { expect, test } from "vitest";
import { jobSource } from "../../support/project.js";
import { runJob } from "../../support/run.js";
import { query } from "./duckdb.js";

const ORDER =
  "const order = z.object({ id: z.int64(), city: z.string(), items: z.array(z.object({ cents: z.int() })) });";

test("JSON lines go through one job into Parquet, and through another back out", async () => {
  const lines = [
    '{"id":9007199254740993,"city":"Zürich","items":[{"cents":250}]}',
    '{"id":2,"city":"Oslo","items":[]}',
  ];
  const copy = (members) => ({ "job.ts": jobSource(`${members}, map: "identity"`, ORDER) });
  const first = await runJob(
    copy(
      'input: from.jsonl({ key: z.null(), value: order }), output: to.parquet({ value: order, compression: "zstd" })',
    ),
    { files: { "orders.jsonl": `${lines[0]}\n{"id":\n${lines[1]}\n` }, maxBadRecords: 1 },
  );
  expect(first.summary.counters.BAD_RECORDS).toBe(1);
  expect(await query(`SELECT id, city FROM '${first.output}/*.parquet'`)).toEqual([
    { id: 9007199254740993n, city: "Zürich" },
    { id: 2n, city: "Oslo" },
  ]);

  const second = await runJob(
    copy("input: from.parquet({ key: z.null(), value: order }), output: to.jsonl({ value: order })"),
    { input: first.output },
  );
  expect(second.lines).toEqual(lines);
});

test("a field that a transform has settled is shuffled and written without running it again", async () => {
  const sale = `const sale = z.object({
    cents: z.number().transform((euros) => 100 * euros).pipe(z.int().min(100)),
    paid: z.stringbool(),
    shop: z.preprocess((name) => \`\${name}!\`, z.string()),
    stars: z.coerce.number().catch(0),
  });`;
  const members = `input: from.jsonl({ key: sale.pick({ shop: true }), value: sale.omit({ shop: true }) }),
    shuffle: { key: sale.pick({ shop: true }), value: sale.omit({ shop: true }) },
    output: to.jsonl({ key: sale.pick({ shop: true }), value: sale.omit({ shop: true }) }),
    map: "identity", reduce: "identity"`;
  const { lines } = await runJob(
    { "job.ts": jobSource(members, sale) },
    { files: { "sales.jsonl": '{"cents":2,"paid":"no","shop":"a","stars":"many"}' } },
  );
  expect(lines).toEqual(['{"shop":"a!","cents":200,"paid":false,"stars":0}']);
});
