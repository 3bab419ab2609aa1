import { expect, test } from "vitest";
import * as z from "zod";
import { from } from "../../../dsl/index.js";
import { planInput, readInput, rowsOf } from "../../support/connectors.js";
import { describeChanging } from "./changing.js";
import { describeDecimals } from "./decimals.js";
import { describeJobs } from "./jobs.js";
import { describeReading } from "./reading.js";
import { numbers, useDatabase } from "./subject.js";
import { describeWhere } from "./where.js";
import { describeWriting } from "./writing.js";

const subject = useDatabase("sqlite");
const { database } = subject;

describeReading(subject);
describeChanging(subject);
describeWriting(subject);
describeDecimals(subject);
describeWhere(subject);
describeJobs(subject);

test("a table of text with no key, as .import makes, is read by the schema, and by row id on request", async () => {
  await database().sql(
    `create table imported (n text); insert into imported values ${numbers(100).map((n) => `('${n}')`)}`,
  );
  const input = from.sql({ table: "imported", assumeStable: true, value: z.int() });
  const path = database().url.slice("sqlite:".length);
  expect(await planInput(input, path, 4)).toHaveLength(4);
  expect(await readInput(input, `sqlite://${path}`, 4)).toEqual(rowsOf(...numbers(100)));
});

test("a split column that mixes types still gives every row once", async () => {
  const mixed = (id: number) => [`${id}`, `${id}.5`, `'${id}'`, `x'${id % 10}0'`, "null"][id % 5];
  await database().sql(
    `create table mixed (id, part); insert into mixed values ${numbers(200).map((id) => `(${id}, ${mixed(id)})`)}`,
  );
  const rows = await readInput(
    from.sql({ table: "mixed", splitBy: "part", assumeStable: true, value: z.object({ id: z.int() }) }),
    database().url,
    9,
  );
  expect(rows.map(([, value]) => (value as { id: number }).id).sort((a, b) => a - b)).toEqual(numbers(200));
});

test("rows of many columns come whole and in order, over several blocks", async () => {
  const names = numbers(230).map((at) => `n${at}`);
  const rowOf = (id: number) => numbers(230).map((at) => id * at);
  const rows = numbers(200).reverse();
  await database().sql(
    `create table broad (part, ${names}); insert into broad values ${rows.map((id) => `(${id}, ${rowOf(id)})`)}`,
  );
  const value = z.object(Object.fromEntries(names.map((name) => [name, z.int()])));
  const read = await readInput(
    from.sql({ table: "broad", splitBy: "part", assumeStable: true, value }),
    database().url,
    1,
  );
  expect(read.map(([, row]) => Object.values(row as object))).toEqual(numbers(200).map(rowOf));
});

test("a file that is not a database is named", async () => {
  const input = from.sql({ table: "t", value: z.int() });
  await expect(planInput(input, import.meta.filename)).rejects.toThrow(/sqlite\.test\.ts: file is not a database/);
});
