import { expect, test } from "vitest";
import * as z from "zod";
import { from, to } from "../../../dsl/index.js";
import { checkOutput, planInput, readInput, rowsOf, stageOutput } from "../../support/connectors.js";
import { describeChanging } from "./changing.js";
import { describeConnections } from "./connections.js";
import { describeDecimals } from "./decimals.js";
import { describeJobs } from "./jobs.js";
import { describeReading } from "./reading.js";
import { useDatabase } from "./subject.js";
import { describeWhere } from "./where.js";
import { counts, describeWriting } from "./writing.js";

const subject = useDatabase("mysql");
const { database } = subject;

describeReading(subject);
describeChanging(subject);
describeWriting(subject);
describeDecimals(subject);
describeWhere(subject);
describeJobs(subject);
describeConnections(subject);

test("unsigned integers, bits, Latin-1 text, old dates and an id of 0 go in and come out the same", async () => {
  await database().sql(`create table typed (id int auto_increment primary key, big bigint unsigned, flag bit(1), mask bit(12),
    name varchar(9) character set latin1, moment datetime(3), day date, uid uuid)`);
  const value = z.object({
    id: z.int(),
    big: z.uint64(),
    flag: z.boolean(),
    mask: z.int(),
    name: z.string(),
    moment: z.date(),
    day: z.date(),
    uid: z.string(),
  });
  const dates = { moment: new Date("0099-01-01T01:02:03.004Z"), day: new Date("2020-02-29") };
  const uid = "123e4567-e89b-12d3-a456-426655440000";
  const rows = rowsOf({ id: 0, big: 2n ** 64n - 1n, flag: true, mask: 2049, name: "é", ...dates, uid });
  await (await stageOutput(to.sql({ table: "typed", value }), database().url, rows)).commit();
  expect(await readInput(from.sql({ table: "test.typed", value }), database().url)).toEqual(rows);
});

test("a zero date is a bad record", async () => {
  await database().sql("create table zero (day date); insert into zero values ('0000-00-00')");
  const [[, message]] = await readInput(
    from.sql({ table: "zero", value: z.object({ day: z.date() }) }),
    database().url,
  );
  expect(message).toMatch(/"day".*0000-00-00/);
});

test.each(["MyISAM", "Aria"])("a table in %s, which cannot roll back, is refused", async (engine) => {
  await database().sql(`create table in_${engine} (id int, n int) engine = ${engine}`);
  await expect(checkOutput(to.sql({ table: `in_${engine}`, value: counts }), database().url)).rejects.toThrow(/InnoDB/);
});

test("an enum, which sorts one way and compares another, is refused as splitBy", async () => {
  await database().sql("create table sized (size enum('small', 'large'))");
  const input = from.sql({ table: "sized", splitBy: "size", value: z.string() });
  await expect(planInput(input, database().url)).rejects.toThrow(/cannot be split into ranges/);
});

test.each([0, 1])(
  "with local_infile = %i, text goes in the same, and a null for a required column is refused",
  async (allowed) => {
    await database().sql(`set global local_infile = ${allowed};
    create or replace table bulk (id int primary key, note text not null, day date, ratio double, flag boolean)`);
    const value = z.object({
      id: z.int(),
      note: z.string().nullable(),
      day: z.date(),
      ratio: z.number(),
      flag: z.boolean(),
    });
    const row = (note: string | null, id: number) => ({
      id,
      note,
      day: new Date("2020-02-29"),
      ratio: 0.1 + id / 5,
      flag: id > 2,
    });
    const rows = rowsOf(...["\ufeffa", "", "NULL", "\\N", "\0\x1a\t\r\n\\", '"é😀', " a "].map(row));
    const loads = async () => Number((await database().sql("show global status like 'Com_insert'"))[0].split("\t")[1]);
    const output = to.sql({ table: "bulk", value });
    const before = await loads();
    await (await stageOutput(output, database().url, rows)).commit();
    // The ledger's row is the one insert of a bulk load.
    expect((await loads()) - before === 1).toBe(allowed === 1);
    await expect((await stageOutput(output, database().url, rowsOf(row(null, 99)))).commit()).rejects.toThrow(
      /'note' cannot be null/,
    );
    expect(await readInput(from.sql({ table: "bulk", value }), database().url)).toEqual(rows);
  },
);

test("a table whose key is invisible is read whole", async () => {
  await database().sql(
    "create table hidden (id int invisible auto_increment primary key, n int); insert into hidden values (2), (1)",
  );
  expect(await readInput(from.sql({ table: "hidden", value: z.int() }), database().url, 2)).toEqual(rowsOf(1, 2));
});
