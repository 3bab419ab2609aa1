import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { resume } from "millrace/runtime";
import { expect, test } from "vitest";
import { NOT_REUSED } from "../../../runtime/ledger/reuse-text.js";
import { COUNTS, job, makePipeline } from "../../pipeline/steps.js";
import { makeFolder } from "../../support/project.js";
import { runJob } from "../../support/run.js";
import { useDatabase } from "./subject.js";

const { database } = useDatabase("sqlite");
const ROW = "value: z.object({ word: z.string(), n: z.int() })";
const pipeline = makePipeline(
  {
    load: `const counted = await p.step("count", count, { input: p.input });
      await p.step("rehearsal", load, { input: counted.output });
      return p.step("load", load, { input: counted.output, reducers: 3 });`,
  },
  {
    "load/job.ts": job(`input: from.keyValue({ ${COUNTS} }), map: "identity", shuffle: { ${COUNTS} },
      output: to.sql({ table: "counts", ${ROW} }), outputs: { copy: to.sql({ table: "copies", ${ROW} }) }`),
    "load/reducer.ts": `export const reduce = (word, [n], ctx) => {
      for (const output of [ctx, ctx.outputs.copy]) output.emit(null, { word, n });
    };`,
  },
);
const ROWS = ["a\t2", "b\t1", "c\t1"];
const rowsOf = (table: string) => database().sql(`select * from ${table} order by word`);

async function setUp(tables: string) {
  await database().sql(`drop table if exists counts; drop table if exists copies; ${tables}`);
  const { url } = database();
  const place = { workDir: makeFolder(), redis: false as const };
  const options = { files: { "in.txt": "a b a c\nbad\n" }, maxBadRecords: 1, params: { plan: "load" }, runId: "r" };
  return { place, start: () => runJob(pipeline, { ...options, ...place, output: [url, `copy=${url}`] }) };
}

test("a pipeline loads its returned step's tables, and keeps the bad records of every step", async () => {
  const { start } = await setUp(
    "create table counts (word text, n integer); create table copies (word text, n integer)",
  );
  const { summary } = await start();
  expect([await rowsOf("counts"), await rowsOf("copies")]).toEqual([ROWS, ROWS]);
  expect(summary.outputs).toMatchObject([{ records: 3 }, { records: 3 }]);
  const [part] = readdirSync(summary.rejected.path);
  expect(JSON.parse(readFileSync(join(summary.rejected.path, part), "utf8"))).toMatchObject({ raw: "bad" });
});

test("--cache loads a table from reused tasks, and never reuses a read of one, or what is built on that", async () => {
  await database().sql("drop table if exists counts; create table counts (word text, n integer)");
  const { url } = database();
  const [output, reading] = [`to.sql({ table: "counts", ${ROW} })`, `from.sql({ table: "counts", ${ROW} })`];
  const load = makeFolder({
    "job.ts": job(`input: from.text(), output: ${output}`),
    "mapper.ts": "export const map = (_, word, ctx) => { ctx.emit(null, { word, n: 1 }); };",
  });
  const read = makeFolder({
    "job.ts": job(`input: ${reading}, shuffle: { ${COUNTS} }, reduce: "identity", output: to.text({ ${COUNTS} })`),
    "mapper.ts": "export const map = (_, { word, n }, ctx) => { ctx.emit(word, n); };",
  });
  const [cached, input] = [{ workDir: makeFolder(), cache: true }, makeFolder({ "in.txt": "a\n" })];
  for (const round of [1, 2]) {
    const { summary: loaded } = await runJob(load, { ...cached, input, output: [url] });
    const { summary, lines } = await runJob(read, { ...cached, input: url });
    expect([loaded.stages[0].reuse?.tasks, lines.length]).toEqual([round - 1, round]);
    expect(summary.stages.map(({ reuse }) => reuse?.reasons)).toEqual([[NOT_REUSED.unversioned], [NOT_REUSED.tainted]]);
  }
});

test("a pipeline that is resumed before its load, and again in the middle of it, loads each row once", async () => {
  const { place, start } = await setUp("create table counts (word text, n integer)");
  await expect(start()).rejects.toThrow(/copies/);
  expect(await rowsOf("counts")).toEqual([]);

  await database().sql("create table copies (word text primary key, n integer); insert into copies values ('b', 0)");
  await expect(resume("r", place)).rejects.toThrow(/"copies" was left as it was/);
  expect([await rowsOf("counts"), await rowsOf("copies")]).toEqual([ROWS, ["b\t0"]]);

  await database().sql("delete from copies");
  for (const _ of ["finishes", "finds nothing to do"]) {
    expect((await resume("r", place)).state).toBe("succeeded");
    expect([await rowsOf("counts"), await rowsOf("copies")]).toEqual([ROWS, ROWS]);
  }
});
