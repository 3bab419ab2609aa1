import { describe, expect, test } from "vitest";
import * as z from "zod";
import { decimal, from, to } from "../../../dsl/index.js";
import { checkOutput, readInput, rowsOf, stageOutput } from "../../support/connectors.js";
import type { Subject } from "./subject.js";

const wide = decimal(10, { as: "string" });
const LONG = "-12345678901234567890.0123456789";

export function describeDecimals({ dialect, types, database }: Subject): void {
  describe("decimals and days", () => {
    test.each(["insert", "upsert"] as const)("%s stores them exactly, and they are read back", async (mode) => {
      const table = `money_${mode}`;
      await database().sql(`create table ${table} (id integer primary key, price decimal(15, 2), total ${types.decimal},
        day date, label text, count bigint)`);
      const value = z.object({
        id: z.int(),
        price: decimal(2),
        total: wide.nullable(),
        day: z.iso.date().nullable(),
        label: decimal(7),
        count: decimal(0),
      });
      const largest = { id: 1, price: 9999999999999.99, total: LONG, day: "2024-02-29", label: 1e-7, count: 1e15 - 1 };
      const rounded = { id: 2, price: -1.005, total: null, day: null, label: 2.5, count: 2.5 };
      await (await stageOutput(to.sql({ table, mode, value }), database().url, rowsOf(largest, rounded))).commit();
      expect(await database().sql(`select price, total, day, label, count from ${table} where price > 0`)).toEqual([
        `9999999999999.99\t${LONG}\t2024-02-29\t0.0000001\t999999999999999`,
      ]);
      expect(await readInput(from.sql({ table, value }), database().url)).toEqual(
        rowsOf(largest, { ...rounded, price: -1.01, count: 3 }),
      );
    });

    test("a value with more places is a bad record, but for trailing zeros", async () => {
      await database().sql(`create table fine (id integer primary key, price ${types.decimal});
        insert into fine values (1, '1.5000000000'), (2, '1.001'), (3, '1000000000.0000000001')`);
      const rows = await readInput(from.sql({ table: "fine", value: z.object({ price: decimal(2) }) }), database().url);
      const refused = expect.stringMatching(/price.* has more than 2 decimal places/);
      expect(rows.map(([, value]) => value)).toEqual([{ price: 1.5 }, refused, refused]);
    });

    test.runIf(dialect === "sqlite")("a column that would round a wide decimal is refused", async () => {
      await database().sql("create table rounding (value decimal(30, 10))");
      await expect(checkOutput(to.sql({ table: "rounding", value: wide }), database().url)).rejects.toThrow(
        /text column/,
      );
    });

    test("lists keep every digit", async () => {
      const [prices, totals, days] = ["decimal(15, 2)[][]", "numeric[]", "date[]"].map((type) =>
        dialect === "postgres" ? type : types.json,
      );
      await database().sql(`create table money_lists (prices ${prices}, totals ${totals}, days ${days})`);
      const value = z.object({
        prices: z.array(z.array(decimal(2))),
        totals: z.array(wide.nullable()),
        days: z.array(z.iso.date()),
      });
      const rows = rowsOf({ prices: [[0.1], [-9999999999999.99]], totals: [LONG, null], days: ["0001-01-01"] });
      await (await stageOutput(to.sql({ table: "money_lists", value }), database().url, rows)).commit();
      expect(await readInput(from.sql({ table: "money_lists", value }), database().url)).toEqual(rows);
    });
  });
}
