import { expect, test } from "vitest";
import * as z from "zod";
import { from, to } from "../../../dsl/index.js";
import { checkOutput, readInput, rowsOf, stageOutput } from "../../support/connectors.js";
import { describeConnections } from "./connections.js";
import { describeReading } from "./reading.js";
import { numbers, useDatabase } from "./subject.js";
import { counts, describeWriting } from "./writing.js";

const subject = useDatabase("postgres");
const { database } = subject;

describeReading(subject);
describeWriting(subject);
describeConnections(subject);

test("UUIDs, enums, domains, arrays and microseconds are read, from a table in another schema", async () => {
  await database().sql(`create schema "Sales"; create type mood as enum ('up', 'down'); create domain positive as int check (value > 0);
    create table "Sales".typed (id uuid primary key, mood mood, n positive, tags text[], moment timestamptz);
    insert into "Sales".typed select md5(n::text)::uuid, 'up', n, '{a,"b c"}', '2024-01-01 00:00:00.123456+02' from generate_series(1, 50) n`);
  const value = z.object({
    id: z.string(),
    mood: z.enum(["up", "down"]),
    n: z.int(),
    tags: z.array(z.string()),
    moment: z.string(),
  });
  const rows = await readInput(from.sql({ table: "Sales.typed", value }), database().url, 4);
  expect(rows).toHaveLength(50);
  expect(rows).toContainEqual([
    null,
    {
      id: "c4ca4238-a0b9-2382-0dcc-509a6f75849b",
      mood: "up",
      n: 1,
      tags: ["a", "b c"],
      moment: "2023-12-31 22:00:00.123456+00",
    },
  ]);
});

test("arrays are written to array columns", async () => {
  await database().sql("create table lists (id int primary key, tags text[], ns bigint[])");
  const value = z.object({ id: z.int(), tags: z.array(z.string().nullable()).nullable(), ns: z.array(z.int64()) });
  const rows = rowsOf({ id: 1, tags: ['a"\\{,}', "NULL", null], ns: [2n ** 62n + 1n] }, { id: 2, tags: null, ns: [] });
  for (const mode of ["insert", "upsert", "replace"] as const) {
    await (await stageOutput(to.sql({ table: "lists", mode, value }), database().url, rows)).commit();
    expect(await readInput(from.sql({ table: "lists", value }), database().url)).toEqual(rows);
  }
});

test("values that JavaScript cannot hold are bad records", async () => {
  const query = "select 'NaN'::float8 as ratio, now() as moment union all select 1, 'infinity'";
  const rows = await readInput(
    from.sql({ query, value: z.object({ ratio: z.number(), moment: z.date() }) }),
    database().url,
  );
  expect(rows.map(([, message]) => message)).toEqual([
    expect.stringMatching(/"moment".*infinity/),
    expect.stringMatching(/"ratio".*NaN/),
  ]);
});

test("two runs that replace one table at once leave the rows of just one", async () => {
  await database().sql("create table contested (id int, n int)");
  const output = to.sql({ table: "contested", mode: "replace", value: counts });
  const stage = (n: number) => stageOutput(output, database().url, rowsOf(...numbers(20_000).map((id) => ({ id, n }))));
  await Promise.all([await stage(1), await stage(2)].map(({ commit }) => commit()));
  expect(await database().sql("select count(*), count(distinct n) from contested")).toEqual(["20000\t1"]);
});

test("a user who lacks a privilege hears at submit, and needs none to create tables once the ledger is made", async () => {
  await database().sql(`create schema guarded; create table guarded.t (id int generated always as identity primary key, n int);
    create user clerk password 'clerk'; grant usage on schema guarded to clerk; grant select on guarded.t to clerk`);
  const url = database().url.replace(/\/\/.*@/, "//clerk:clerk@");
  const output = to.sql({ table: "guarded.t", mode: "upsert", value: counts });
  await expect(checkOutput(output, url)).rejects.toThrow(/permission denied for table t/);
  await database().sql("grant insert, update on guarded.t to clerk");
  const { message } = await checkOutput(output, url).catch((error) => error);
  await database().sql(
    `${/create table .*/.exec(message)?.[0]}; grant select, insert on guarded.millrace_commits_v1 to clerk`,
  );
  await (await stageOutput(output, url, rowsOf({ id: 7, n: 1 }))).commit();
  expect(await database().sql("select * from guarded.t")).toEqual(["7\t1"]);
});
