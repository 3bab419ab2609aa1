import { statSync, truncateSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import * as z from "zod";
import { from, to } from "../../../dsl/index.js";
import { checkOutput, readInput, rowsOf, stageOutput } from "../../support/connectors.js";
import { numbers, type Subject } from "./subject.js";

export const counts = z.object({ id: z.int(), n: z.int() });

export function describeWriting({ dialect, types, bytes, database }: Subject): void {
  const createCounts = (table: string) =>
    database().sql(`create table ${table} (id integer primary key, n integer check (n >= 0), kept integer default 9);
      insert into ${table} values (1, 10, 1), (2, 20, 2)`);
  const contents = (table: string) => database().sql(`select * from ${table} order by 1`);
  const before = ["1\t10\t1", "2\t20\t2"];

  describe("to.sql", () => {
    const everything = z.object({
      id: z.int(),
      big: z.int64(),
      price: z.string(),
      ratio: z.number(),
      moment: z.date(),
      data: z.instanceof(Uint8Array),
      note: z.string().nullable(),
      flag: z.boolean(),
      extra: z.object({ n: z.int64(), text: z.string() }),
    });
    const createEverything = (table: string) =>
      database().sql(`create table ${table} (id integer primary key, big bigint, price ${types.decimal}, ratio ${types.double},
        moment ${types.moment}, data ${types.bytes}, note text, flag boolean, extra ${types.json})`);

    test("the server's own client finds exactly the values written", async () => {
      await createEverything("written");
      const row = {
        id: 0,
        big: 9007199254740993n,
        price: "12345678901234567890.0123456789",
        ratio: 0.1 + 0.2,
        moment: new Date("2024-03-31T01:30:00.123Z"),
        data: Uint8Array.of(0, 255, 92, 10),
        note: "\\N\t\\.\r\n'); drop table written; -- 😀",
        flag: true,
        extra: { n: 1n, text: "" },
      };
      await (await stageOutput(to.sql({ table: "written", value: everything }), database().url, rowsOf(row))).commit();
      expect(
        await database().sql(`select big, price from written where id = 0 and ratio = 0.30000000000000004 and flag
          and moment = '2024-03-31 01:30:00.123' and data = ${bytes("00ff5c0a")} and length(note) > 30`),
      ).toEqual(["9007199254740993\t12345678901234567890.0123456789"]);
    });

    test.each(["insert", "upsert"] as const)("any rows written by %s are read back the same", async (mode) => {
      await createEverything(`any_${mode}`);
      const unit = fc.oneof(
        fc.constantFrom("\\", "\t", "\n", "\r", "\b", "\v", "\f", "\x1a", "N", ".", "'", '"', "?", "\ufeff", "\u2028"),
        fc.string({ unit: "grapheme", maxLength: 2 }),
      );
      const text = fc.string({ unit });
      const big = fc.bigInt(-(2n ** 63n), 2n ** 63n - 1n);
      const record = fc.record({
        big,
        price: fc.bigInt(-(10n ** 19n), 10n ** 19n).map((whole) => `${whole}.0000000001`),
        ratio: fc.oneof(
          fc.double({ noNaN: true, noDefaultInfinity: true }).map((ratio) => ratio + 0),
          fc.nat().map((n) => n / 1000),
        ),
        moment: fc.date({ min: new Date("1971-01-01"), max: new Date("2037-01-01"), noInvalidDate: true }),
        data: fc.uint8Array(),
        note: fc.option(text),
        flag: fc.boolean(),
        extra: fc.record({ n: big, text }, { noNullPrototype: true }),
      });
      const rows = rowsOf(...fc.sample(record, { seed: 6, numRuns: 3000 }).map((row, id) => ({ id, ...row })));
      const output = to.sql({ table: `any_${mode}`, mode, value: everything });
      await (await stageOutput(output, database().url, rows.slice(0, 7), [], rows.slice(7))).commit();
      expect(await readInput(from.sql({ table: `any_${mode}`, value: everything }), database().url, 3)).toEqual(rows);
    });

    test("a commit that is repeated, even at the same moment, loads once", async () => {
      await database().sql("create table once (id integer, n integer)");
      const stage = () =>
        stageOutput(to.sql({ table: "once", value: counts }), database().url, rowsOf({ id: 1, n: 1 }));
      const { commit } = await stage();
      // SQLite's driver blocks this process while it waits for a lock.
      await Promise.all(dialect === "sqlite" ? [commit()] : [commit(), commit(), commit()]);
      await commit();
      expect(await contents("once")).toEqual(["1\t1"]);
      await (await stage()).commit();
      expect(await contents("once")).toEqual(["1\t1", "1\t1"]);
    });

    test("upsert updates and adds rows, keeps other columns, and lets a key's last row win", async () => {
      await createCounts("upserted");
      const output = to.sql({ table: "upserted", mode: "upsert", value: counts });
      const first = rowsOf({ id: 2, n: 21 }, { id: 3, n: 31 }, { id: 3, n: 32 }, { id: 4, n: 49 });
      const second = rowsOf(...numbers(3000).map((n) => ({ id: 4, n: 3001 - n })));
      await (await stageOutput(output, database().url, first, second)).commit();
      expect(await contents("upserted")).toEqual(["1\t10\t1", "2\t21\t2", "3\t32\t9", "4\t1\t9"]);
    });

    test("upsert matches on the key, and never changes a row that matches on another unique column", async () => {
      await database().sql(`create table users (name varchar(9) not null unique, mail varchar(9) unique, n integer);
        insert into users values ('ann', 'a@x', 1)`);
      const value = z.object({ mail: z.string(), n: z.int() });
      const output = to.sql({ table: "users", mode: "upsert", key: z.string(), columns: { key: "name" }, value });
      await (await stageOutput(output, database().url, [["ann", { mail: "b@x", n: 2 }]])).commit();
      const clash = await stageOutput(output, database().url, [["bo", { mail: "b@x", n: 3 }]]);
      await expect(clash.commit()).rejects.toThrow(/unique/i);
      expect(await contents("users")).toEqual(["ann\tb@x\t2"]);
    });

    test("an upsert of nothing but keys adds the new ones", async () => {
      await createCounts("keys_only");
      const output = to.sql({ table: "keys_only", mode: "upsert", value: z.object({ id: z.int() }) });
      await (await stageOutput(output, database().url, rowsOf({ id: 2 }, { id: 3 }))).commit();
      expect(await contents("keys_only")).toEqual([...before, "3\tNULL\t9"]);
    });

    test("replace leaves only the new rows, and with none it empties the table", async () => {
      await createCounts("replaced");
      const output = to.sql({ table: "replaced", mode: "replace", value: counts });
      const earlier = await stageOutput(output, database().url, rowsOf({ id: 2, n: 5 }));
      await earlier.commit();
      expect(await contents("replaced")).toEqual(["2\t5\t9"]);
      await (await stageOutput(output, database().url)).commit();
      await earlier.commit();
      expect(await contents("replaced")).toEqual([]);
    });

    test.each(["insert", "upsert", "replace"] as const)(
      "%s changes nothing if the last row is refused",
      async (mode) => {
        await createCounts(`failed_${mode}`);
        const rows = rowsOf(...numbers(3000).map((n) => ({ id: n + 2, n })), { id: 0, n: -1 });
        const { commit } = await stageOutput(
          to.sql({ table: `failed_${mode}`, mode, value: counts }),
          database().url,
          rows,
        );
        await expect(commit()).rejects.toThrow(/was left as it was.*constraint/is);
        await expect(commit()).rejects.toThrow(/was left as it was/);
        expect(await contents(`failed_${mode}`)).toEqual(before);
      },
    );

    test("insert refuses a key that is there already, and loads once that is put right", async () => {
      await createCounts("clashing");
      const rows = rowsOf({ id: 3, n: 3 }, { id: 2, n: 2 });
      const { commit } = await stageOutput(to.sql({ table: "clashing", value: counts }), database().url, rows);
      await expect(commit()).rejects.toThrow(/duplicate|unique/i);
      await database().sql("delete from clashing where id = 2");
      await commit();
      expect(await contents("clashing")).toEqual(["1\t10\t1", "2\t2\t9", "3\t3\t9"]);
    });

    test.skipIf(dialect === "sqlite")("a value too long for its column is refused, not cut", async () => {
      await database().sql("create table short (code varchar(2))");
      const { commit } = await stageOutput(
        to.sql({ table: "short", value: z.string() }),
        database().url,
        rowsOf("ab", "abc"),
      );
      await expect(commit()).rejects.toThrow(/too long|truncated/);
      expect(await contents("short")).toEqual([]);
    });

    test("a staged file that was cut short loads nothing", async () => {
      await createCounts("torn");
      const output = to.sql({ table: "torn", mode: "replace", value: counts });
      const { parts, commit } = await stageOutput(
        output,
        database().url,
        rowsOf({ id: 3, n: 3 }),
        rowsOf({ id: 4, n: 4 }),
      );
      truncateSync(parts[1], statSync(parts[1]).size - 7);
      await expect(commit()).rejects.toThrow(/missing or damaged/);
      expect(await contents("torn")).toEqual(before);
    });

    test("a record that SQL cannot hold is refused alone", async () => {
      await database().sql("create table picky (note text, day date)");
      const day = new Date("2020-01-01");
      const rows = rowsOf({ note: "\ud800", day }, { note: "far", day: new Date(8e15) }, { note: "fine", day });
      const output = to.sql({ table: "picky", value: z.object({ note: z.string(), day: z.date() }) });
      const { refused, commit } = await stageOutput(output, database().url, rows);
      await commit();
      expect(refused).toEqual([expect.stringMatching(/"note".*surrogate/), expect.stringMatching(/"day".*year/)]);
      expect(await database().sql("select note from picky")).toEqual(["fine"]);
    });

    test("names that look like SQL stay names", async () => {
      const table = 'a.b"`; drop table c; --';
      const [id, text] = ["select ? $1 :x", '\\\' "q" `r`, s.t'];
      const quoted = (name: string) => `"${name.replaceAll('"', '""')}"`;
      await database().sql(`create table ${quoted(table)} (${quoted(id)} integer primary key, ${quoted(text)} text)`);
      const value = z.object({ [id]: z.int(), [text]: z.string() });
      const rows = rowsOf(...numbers(9).map((n) => ({ [id]: n, [text]: table })));
      for (const mode of ["insert", "upsert", "replace"] as const) {
        await (await stageOutput(to.sql({ table: [table], mode, value }), database().url, rows)).commit();
        expect(await readInput(from.sql({ table: [table], value }), database().url, 3)).toEqual(rows);
      }
    });

    test("a table that cannot take the rows is refused at submit", async () => {
      await database().sql(
        "create table strict_one (id integer primary key, n integer not null); create table keyless (id integer, n integer)",
      );
      const check = (declared: object) =>
        checkOutput(to.sql({ table: "strict_one", value: counts, ...declared }), database().url);
      const only = (name: string) => z.object({ [name]: z.int() });
      await expect(check({ table: "nowhere" })).rejects.toThrow(/nowhere.* exist|no such table: nowhere/);
      await expect(check({ value: counts.extend({ more: z.int() }) })).rejects.toThrow(/no column "more"/);
      await expect(check({ value: only("id") })).rejects.toThrow(/no field for column "n"/);
      await expect(check({ key: only("id") })).rejects.toThrow(/Two fields go to column "id"/);
      await expect(check({ mode: "merge" })).rejects.toThrow(/"insert", "upsert" or "replace"/);
      await expect(check({ mode: "upsert", table: "keyless" })).rejects.toThrow(/no primary key/);
      await expect(check({ mode: "upsert", key: only("n"), value: only("id") })).rejects.toThrow(/no unique index/);
      await expect(check({ mode: "upsert", value: counts.extend({ id: z.int().nullable() }) })).rejects.toThrow(
        /never null/,
      );
      if (dialect === "sqlite") return;
      await expect(check({ value: counts.extend({ n: z.number() }) })).rejects.toThrow(/"n" \(float\) does not fit/);
    });
  });
}
