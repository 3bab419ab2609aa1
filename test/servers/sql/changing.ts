/** Tables that are written to while they are read. */
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, onTestFinished, test } from "vitest";
import * as z from "zod";
import { from } from "../../../dsl/index.js";
import { resume } from "../../../runtime/api/exports/runtime.js";
import { openSplit, planInput, readSplit } from "../../support/connectors.js";
import { jobSource, makeFolder } from "../../support/project.js";
import { linesOf, readOutput, runJob } from "../../support/run.js";
import { numbers, type Subject } from "./subject.js";

const value = z.object({ id: z.int() });
const sorted = (ids: number[]) => ids.toSorted((a, b) => a - b);

export function describeChanging({ dialect, database }: Subject): void {
  const idsIn = async (input, split) => (await readSplit(input, split)).map(([, row]) => (row as { id: number }).id);

  describe("a row that exists for the whole run is read once", () => {
    let created: Promise<unknown>;
    const create = () => {
      const rows = numbers(200).map((id) => `(${id}, ${id})`);
      return database().sql(`create table moving (id integer primary key, owner integer);
        create table loose (id integer, owner integer); create table owners (owner integer primary key);
        insert into moving values ${rows}; insert into loose values ${rows};
        insert into owners values ${numbers(200).map((id) => `(${id})`)};
        create view owned as select id, owner from moving join owners using (owner)`);
    };
    const quoted = dialect === "postgres" ? '"moving"' : "`moving`";

    test.each([
      [{ table: "moving" }, 4],
      [{ table: "moving", splitBy: "owner" }, 4],
      [{ table: "loose" }, 1],
      [{ table: "loose", splitBy: "owner" }, 1],
      [{ table: "owned", splitBy: "owner" }, 1],
      [{ query: "select id, owner from moving where owner > 0", splitBy: "id" }, 4],
      [{ query: `SELECT m.* FROM ${quoted} AS m -- join\n ORDER BY owner;`, splitBy: "owner" }, 4],
      [{ query: "select ID from moving m where owner in (select owner from owners)", splitBy: "id" }, 4],
      [{ query: "select id + 0 as id, owner from moving", splitBy: "owner" }, 1],
      [{ query: "select * from owned", splitBy: "owner" }, 1],
      [{ query: "select id, o.owner from owners o join moving m on m.owner = o.owner", splitBy: "owner" }, 1],
      [{ query: "select id, o.owner from owners o, moving m where m.owner = o.owner", splitBy: "owner" }, 1],
      [{ query: "with moving as (select * from loose) select * from moving", splitBy: "id" }, 1],
    ])("from %j, in %i splits, with updates between them", async (declared, count) => {
      created ??= create();
      await created;
      const input = from.sql({ ...declared, value });
      const splits = await planInput(input, database().url, 4);
      expect(splits).toHaveLength(count);
      const found: number[] = [];
      const shifts = fc.sample(fc.integer({ min: 1, max: 199 }), { seed: 1, numRuns: count });
      for (const [index, split] of splits.entries()) {
        const move = (table) => `update ${table} set owner = (owner + ${shifts[index]}) % 200 + 1`;
        await database().sql(`${move("moving")}; ${move("loose")}`);
        found.push(...(await idsIn(input, split)));
      }
      expect(sorted(found)).toEqual(numbers(200));
    });

    test("by one statement, though its rows are moved while it streams", async () => {
      const wide = dialect === "sqlite" ? "hex(zeroblob(10000))" : "repeat('x', 20000)";
      const before = {
        sqlite: "pragma journal_mode = wal;",
        mysql: "set global transaction isolation level read uncommitted;",
        postgres: "",
      };
      const after = { sqlite: "", mysql: "set global transaction isolation level repeatable read", postgres: "" };
      if (after[dialect]) onTestFinished(async () => void (await database().sql(after[dialect])));
      await database().sql(`${before[dialect]} create table streamed (id integer, place integer not null, body text);
        create unique index by_place on streamed (place);
        insert into streamed values ${numbers(1500).map((id) => `(${id}, ${id}, ${wide})`)}`);
      const input = from.sql({ table: "streamed", splitBy: "place", value: value.extend({ body: z.string() }) });
      const [split] = await planInput(input, database().url, 4);
      const source = await openSplit(input, split);
      const found: number[] = [];
      while (await source.fill()) {
        if (found.length === 0) await database().sql("update streamed set place = -place where id > 1400");
        while (source.next()) found.push((source.value() as { id: number }).id);
      }
      await source.close();
      expect(sorted(found)).toEqual(numbers(1500));
    });

    test("across a resume, with the split column changed in between", async () => {
      await database().sql(`create table paused (id integer primary key, n integer);
        insert into paused values ${numbers(600).map((id) => `(${id}, ${id})`)}`);
      const folder = makeFolder();
      const [mended, workDir, output] = ["mended", "work", "out"].map((name) => join(folder, name));
      const job = {
        "job.ts": jobSource(
          'input: from.sql({ table: "paused", splitBy: "n", value: z.object({ id: z.int() }) }), output: to.text()',
        ),
        "mapper.ts": `import { existsSync } from "node:fs";
          export function map(_, { id }, ctx) {
            if (id === 600 && !existsSync(${JSON.stringify(mended)})) throw new Error("not yet");
            ctx.emit(null, String(id));
          }`,
      };
      process.env.PAUSED_URL = database().url;
      const options = { input: "env:PAUSED_URL", workDir, output, runId: "r", splitSize: 2000, concurrency: 1 };
      await expect(runJob(job, options)).rejects.toThrow("not yet");
      await database().sql("update paused set n = 601 - n");
      writeFileSync(mended, "");
      const { stages } = await resume("r", { workDir, redis: false });
      expect(stages[0].tasks).toBeGreaterThan(1);
      expect(sorted(linesOf(readOutput(output)).map(Number))).toEqual(numbers(600));
    });
  });
}
