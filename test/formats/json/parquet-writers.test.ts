/** What Spark and fastparquet do in their own ways. */
import { parquetWriteBuffer } from "hyparquet-writer";
import { expect, test } from "vitest";
import * as z from "zod";
import { input } from "../../../runtime/formats/parquet/index.js";
import { loadBlockCodec, loadCodec } from "../../../runtime/formats/shared/compression/index.js";
import { parquetOf } from "./duckdb.js";
import { fileOf, read } from "./support.js";

test.each([
  ["a bare block", loadBlockCodec],
  ["Hadoop's framing", loadCodec],
])("LZ4 pages are read as %s", async (_, load) => {
  const { compress } = await load("lz4");
  const data = Array.from({ length: 3000 }, (_, index) => `name ${index}`);
  const columnData = [{ name: "name", data }];
  const file = parquetWriteBuffer({ columnData, codec: "LZ4", compressors: { LZ4: compress }, pageSize: 900 });
  expect((await read(input, fileOf(Buffer.from(file)), { value: z.string() })).values).toEqual(data);
});

async function readSpark(stored, metadata, value) {
  const entries = Object.entries(metadata).map(([name, text]) => `'org.apache.spark.${name}': '${text}'`);
  const path = await parquetOf(`SELECT ${stored} AS x`, `KV_METADATA {${entries}}`);
  return (await read(input, path, { value })).values[0];
}

const LEGACY = { version: "3.5.3", legacyDateTime: "" };

test.each([
  [{ version: "2.4.8" }, "1000-01-06", "1000-01-01"],
  [{ "sql.parquet.row.metadata": "{}" }, "1000-01-06", "1000-01-01"],
  [LEGACY, "1582-10-14", "1582-10-04"],
  [LEGACY, "1582-10-15", "1582-10-15"],
  [{ version: "3.5.3" }, "1000-01-06", "1000-01-06"],
])("with the metadata %j, the stored day %s is %s", async (metadata, stored, day) => {
  expect(await readSpark(`DATE '${stored}'`, metadata, z.string())).toBe(day);
});

// The microseconds that Spark 3.5 stores in its LEGACY mode, and the milliseconds that it means.
test.each([
  ["UTC", -62135769600000000n, -62135596800000],
  ["America/Los_Angeles", -2717647200000000n, -2717647622000],
  ["Europe/Paris", -6847808400000000n, -6847805361000],
  ["PST", -12219264001000000n, -12220128423000],
  ["Japan", -12219325200000000n, -12219326339000],
  ["GMT+08:00", -12219321600000000n, -12219321600000],
])("an old time in the zone %s is the one that Spark meant", async (timeZone, stored, meant) => {
  const instant = `make_timestamptz(${stored}::BIGINT)`;
  expect(await readSpark(instant, { ...LEGACY, timeZone }, z.date())).toEqual(new Date(meant));
});

test("a whole decimal that a number would round is a bad record", async () => {
  const path = await parquetOf("SELECT '12345678901234567891'::DECIMAL(38,0) AS id");
  expect((await read(input, path, { value: z.object({ id: z.number() }) })).bad).toMatchObject([
    { reason: expect.stringContaining("z.bigint()") },
  ]);
});
