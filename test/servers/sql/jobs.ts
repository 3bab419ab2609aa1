import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { jobSource, makeFolder, makeJob } from "../../support/project.js";
import { millrace, readOutput, runJob, startMillrace, until } from "../../support/run.js";
import { PASSWORD } from "../support/databases.js";
import { startProxy } from "../support/proxy.js";
import { numbers, type Subject } from "./subject.js";

const COUNTS = "z.object({ id: z.int(), n: z.int() })";

function loadJob(output: string): string {
  const members = `input: from.csv({ value: ${COUNTS} }), output: to.sql({ ${output}, value: ${COUNTS} })`;
  return makeJob({
    "job.ts": jobSource(members),
    "mapper.ts": "export const map = (_, row, ctx) => ctx.emit(null, row);",
  });
}

const csvOf = (count: number) =>
  `id,n\n${numbers(count)
    .map((id) => `${id},1\n`)
    .join("")}`;

export function describeJobs({ dialect, types, database }: Subject): void {
  describe("jobs", () => {
    test("a job copies a table in parallel, exactly, with the command and its tasks in far time zones", async () => {
      const columns = `(id bigint primary key, day date, moment ${types.moment})`;
      const rows = numbers(300).map((n) => `(${2n ** 60n + BigInt(n)}, '2024-03-10', '2024-03-10 02:30:00.123')`);
      await database().sql(
        `create table here ${columns}; create table there ${columns}; insert into here values ${rows}`,
      );
      const value = "z.object({ id: z.int64(), day: z.date(), moment: z.date() })";
      const job = makeJob({
        "job.ts": jobSource(
          `input: from.sql({ table: "here", value: ${value} }), output: to.sql({ table: "there", value: ${value} })`,
        ),
        "mapper.ts": `export const setup = () => { process.env.TZ = "America/New_York"; };
          export const map = (_, row, ctx) => {
            if (row.moment.getTime() !== Date.UTC(2024, 2, 10, 2, 30, 0, 123)) throw new Error("shifted");
            ctx.emit(null, row);
          };`,
      });
      const env = { TZ: "Pacific/Kiritimati", SHOP: database().url };
      const ended = await millrace(
        ["run", job, "--input=env:SHOP", "--output=env:SHOP", "--split-size=4KB", "--json"],
        { env },
      );
      expect(ended.status, ended.stderr).toBe(0);
      expect(JSON.parse(ended.stdout).counters).toMatchObject({ MAP_INPUT_RECORDS: 300 });
      const same = "here.moment = there.moment and date(here.day) = date(there.day)";
      expect(await database().sql(`select count(*) from here join there using (id) where ${same}`)).toEqual(["300"]);
    });

    test("a job that fails loads nothing, and one with no records still replaces", async () => {
      await database().sql("create table nightly (id integer, n integer); insert into nightly values (0, 0)");
      const job = loadJob('table: "nightly", mode: "replace"');
      const output = database().url;
      await expect(runJob(job, { files: { "a.csv": csvOf(9), "b.csv": "id,n\n1,many\n" }, output })).rejects.toThrow(
        /many/,
      );
      expect(await database().sql("select * from nightly")).toEqual(["0\t0"]);
      await runJob(job, { files: { "a.csv": csvOf(0) }, output, allowEmpty: true });
      expect(await database().sql("select * from nightly")).toEqual([]);
    });

    test("a load that the database refuses can be resumed once the cause is put right", async () => {
      await database().sql(
        "create table blocked (id integer primary key, n integer); insert into blocked values (5, 0)",
      );
      const options = { cwd: makeFolder({ "in.csv": csvOf(9) }), env: { SHOP: database().url } };
      const failed = await millrace(
        ["run", loadJob('table: "blocked"'), "--input=in.csv", "--output=env:SHOP", "--run-id=r"],
        options,
      );
      expect(failed).toMatchObject({ status: 1, stderr: expect.stringMatching(/"blocked" was left as it was/) });
      await database().sql("delete from blocked");
      expect(await millrace(["resume", "r"], options)).toMatchObject({ status: 0 });
      expect(await database().sql("select count(*) from blocked")).toEqual(["9"]);
    });

    test("one database serves a job's sampled input, its side input and two outputs, with a bad row set aside", async () => {
      await database().sql(`create table facts (id integer primary key, n integer); create table wanted (n integer);
        create table odd (id integer, n integer); create table even (id integer, n integer);
        insert into facts values ${numbers(600).map((id) => `(${id}, ${id % 3})`)}, (601, null); insert into wanted values (1)`);
      const job = {
        "job.ts": jobSource(`input: from.sql({ table: "facts", value: ${COUNTS} }),
          side: { wanted: from.sql({ table: "wanted", value: z.int() }) },
          shuffle: { key: z.int(), value: z.int(), partition: "range" },
          output: to.sql({ table: "odd", value: ${COUNTS} }), outputs: { even: to.sql({ table: "even", value: ${COUNTS} }) }`),
        "mapper.ts": `export const setup = async (ctx) => { for await (const [, n] of ctx.side.wanted) return n; };
          export const map = (_, { id, n }, ctx) => { if (n === ctx.state) ctx.emit(id, n); };`,
        "reducer.ts":
          "export const reduce = (id, [n], ctx) => (id % 2 ? ctx : ctx.outputs.even).emit(null, { id, n });",
      };
      const { url } = database();
      const locations = { input: url, side: { wanted: url }, output: [url, `even=${url}`] };
      const { summary } = await runJob(job, { ...locations, reducers: 3, maxBadRecords: 1 });
      expect(summary.counters).toMatchObject({ BAD_RECORDS: 1 });
      expect(await database().sql("select count(*) from odd; select count(*) from even")).toEqual(["100", "100"]);
    });

    if (dialect === "sqlite") return;

    test("a run killed just after the database commits loads nothing more when resumed, and stores no password", async () => {
      await database().sql("create table killed (id integer, n integer)");
      const proxy = await startProxy(database().port as number);
      onTestFinished(() => proxy.stop());
      // The commit's reply is lost, and from then on the run cannot reach the database to learn of it.
      proxy.cut({ when: /commit(\0|$)/, after: 0 });
      const unreachable = Object.assign(/./, { test: () => proxy.cuts() > 0 });
      proxy.cut({ when: unreachable, after: "request", times: Number.POSITIVE_INFINITY });
      const cwd = makeFolder({ "in.csv": csvOf(1000) });
      const options = { cwd, env: { SHOP: database().url.replace(`:${database().port}/`, `:${proxy.port}/`) } };
      const args = ["run", loadJob('table: "killed"'), "--input=in.csv", "--output=env:SHOP", "--run-id=r"];
      // Killing the whole group leaves nobody to remove its scratch folder.
      const first = startMillrace(args, { cwd, env: { ...options.env, TMPDIR: makeFolder() }, wrapper: ["setsid"] });
      await until(() => proxy.cuts() > 0 || first.child.exitCode !== null);
      process.kill(-(first.child.pid as number), "SIGKILL");
      await first.ended;
      expect(await database().sql("select count(*) from killed")).toEqual(["1000"]);
      expect(JSON.stringify(readOutput(cwd))).not.toContain(PASSWORD);

      proxy.reset();
      expect(await millrace(["resume", "r"], options)).toMatchObject({ status: 0 });
      expect(await database().sql("select count(*) from killed")).toEqual(["1000"]);
    });

    test("a task whose connection drops is tried again, and a password in the URL is kept out of every file", async () => {
      await database().sql(
        `create table cut (id integer primary key, n integer); insert into cut values ${numbers(20_000).map((id) => `(${id}, 1)`)}`,
      );
      const proxy = await startProxy(database().port as number);
      onTestFinished(() => proxy.stop());
      proxy.cut({ when: /millrace_source.\..n. from/, after: 150_000 });
      const job = makeJob({
        "job.ts": jobSource(
          `input: from.sql({ table: "cut", value: ${COUNTS} }), map: "identity", output: to.csv({ value: ${COUNTS} })`,
        ),
      });
      const cwd = makeFolder();
      const url = database().url.replace(`:${database().port}/`, `:${proxy.port}/`);
      const ended = await millrace(["run", job, `--input=${url}`, "--output=out", "--json"], { cwd });
      expect(proxy.cuts()).toBe(1);
      expect(Object.values(readOutput(join(cwd, "out")))).toEqual([csvOf(20_000)]);
      const refused = await millrace(["run", job, `--input=${url.replace("@", "x@")}`, "--output=other"], { cwd });
      expect(refused.stderr).toMatch(/password authentication failed|Access denied/);
      expect(JSON.stringify([ended, refused, readOutput(cwd)])).not.toContain(PASSWORD);
    });
  });
}
