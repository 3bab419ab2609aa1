/** Partitioned tables in real runs: flows and pipelines, and runs that replace days side by side. */
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { clean } from "../../runtime/api/exports/runtime.js";
import { packageRoot } from "../../runtime/base/package-info.js";
import { mayOverlap } from "../../runtime/commit/replacement.js";
import { localStorage } from "../../runtime/storage/local.js";
import { jobSource, makeFolder, makeJob } from "../support/project.js";
import { millrace, readOutput, runJob, until } from "../support/run.js";

const ROW = "z.object({ day: z.string(), c: z.string(), n: z.string() })";
/** A line is a day, a country, and a number or the path of a file to wait for. */
const filesOf = (partitionBy: string) => ({
  "job.ts": jobSource(`input: from.text(), output: to.csv({ value: ${ROW}, partitionBy: ${partitionBy} })`),
  "mapper.ts": `import { existsSync } from "node:fs";
    export const map = async (_, line, ctx) => {
      const [day, c, n] = line.split(" ");
      while (n.startsWith("/") && !existsSync(n)) await new Promise((done) => setTimeout(done, 20));
      ctx.emit(null, { day, c, n: n.startsWith("/") ? "late" : n });
    };`,
});
const job = makeJob(filesOf('["day", "c"]'));

function newTable() {
  const folder = makeFolder();
  const [output, workDir] = [join(folder, "table"), join(folder, "work")];
  const write = (text: string, replace: string, more = {}) =>
    runJob(job, { files: { "in.txt": text }, output, workDir, replace, concurrency: 1, ...more });
  const listed = () => JSON.parse(readFileSync(join(output, "_SUCCESS"), "utf8")).files.map(({ name }) => name);
  return { folder, output, workDir, write, listed };
}

const partOf = (day: number, country = "FR") => `day=${day}/c=${country}/part-m-00000.csv`;

test("runs for other days commit while one is under way, and a run for the same day is refused", async () => {
  const { folder, output, write, listed } = newTable();
  const gate = join(folder, "gate");
  const slow = write(`1 FR ${gate}`, "day=1", { runId: "slow" });
  await until(
    () => existsSync(output) && readdirSync(output).some((name) => existsSync(join(output, name, "claim.json"))),
  );
  await Promise.all([2, 3, 4].map((day) => write(`${day} FR ${day}`, `day=${day}`, { workDir: makeFolder() })));
  await expect(write("1 US 0", "day=*/c=US")).rejects.toThrow("Run slow is writing day=1 in");
  await expect(write("1 US 0", [] as never, { overwrite: true })).rejects.toThrow("Run slow is writing");
  writeFileSync(gate, "");
  await slow;
  expect(listed()).toEqual([1, 2, 3, 4].map((day) => partOf(day)));
  expect(Object.keys(readOutput(output))).toEqual(listed());
});

test("a run that was killed in mid-commit is finished by the next day's", async () => {
  const { folder, output, workDir, write, listed } = newTable();
  await write("1 FR old", "day=1");
  const input = makeFolder({ in: "1 US new" });
  const env = { KILL_AT: "2", NODE_OPTIONS: `--import ${join(packageRoot, "test/commit/kill-in-commit.mjs")}` };
  const flags = ["-i", input, "-o", output, "--work-dir", workDir, "--replace", "day=1", "--run-id", "killed"];
  await millrace(["run", job, ...flags], { cwd: folder, env });
  expect(existsSync(join(output, "_SUCCESS"))).toBe(false);
  await write("2 FR 2", "day=2");
  expect(listed()).toEqual([partOf(1, "US"), partOf(2)]);
  expect(Object.keys(readOutput(output))).toEqual(listed());
});

test("a row outside the replaced partitions, or another layout, fails the run and changes nothing", async () => {
  const { output, write } = newTable();
  await write("1 FR 1", "day=1");
  await expect(write("2 FR 2\n3 FR 3", "day=2")).rejects.toThrow(/partition day=3 .*add: --replace day=3$/ms);
  await expect(write("2 FR 2\n2 US 3", "day=2/c=FR")).rejects.toThrow("partition day=2/c=US ");
  await expect(write("2 FR 2", "day=2", { job: makeJob(filesOf('["day"]')) })).rejects.toThrow(
    "is partitioned by day, c, and this run's output by day.",
  );
  expect(readOutput(output)).toEqual({ [partOf(1)]: "n\n1\n" });
});

test("values that differ only in case are refused where the file system would merge their folders", async () => {
  const { write, listed } = newTable();
  await write("1 FR 1\n1 fr 2", "day=1");
  expect(listed()).toEqual([partOf(1), partOf(1, "fr")]);
  const { stat } = localStorage;
  const ignoringCase = vi.spyOn(localStorage, "stat").mockImplementation((path) => stat(path.replace("c=fr", "c=FR")));
  onTestFinished(() => ignoringCase.mockRestore());
  await expect(write("1 FR 1\n1 fr 2", "day=1")).rejects.toThrow("both day=1/c=FR and day=1/c=fr");
});

test.each([
  ["day=1", "day=2", false],
  ["day=1", "day=1/c=FR", true],
  ["day=*/c=FR", "day=1/c=US", false],
  ["day=2027-01-*", "day=2027-01-02", true],
  ["**/c=FR", "day=1", true],
  ["at=1:2", "at=1%3A2", true],
])("%s and %s overlap: %s", async (one, other, overlap) => {
  expect([await mayOverlap([one], [other]), await mayOverlap([other], [one])]).toEqual([overlap, overlap]);
});

test("a flow, and a pipeline's awaited and kept steps, write partitions", async () => {
  const project = makeFolder({
    "days.flow.ts": `import { defineFlow, from, to } from "millrace";
      import * as z from "zod";
      export default defineFlow({ name: "days", input: from.csv({ value: ${ROW} }), build: (rows) =>
        rows.sortBy({ n: "desc" }).write(to.jsonl({ partitionBy: ["day"], maxFileBytes: 20 })) });`,
    "pipeline.ts": `import { definePipeline } from "millrace";
      import days from "./days.flow.js";
      export default definePipeline({ name: "twice", async run(p) {
        const first = await p.step("first", days, { input: p.input });
        p.keep("kept", first.output);
        return await p.step("second", days, { input: first.output });
      } });`,
  });
  const options = { files: { "in.csv": "day,c,n\n1,FR,a\n2,FR,b\n1,US,c\n" }, concurrency: 1 };
  const expected = {
    "day=1/part-r-00000-000.jsonl": '{"c":"US","n":"c"}\n',
    "day=1/part-r-00000-001.jsonl": '{"c":"FR","n":"a"}\n',
    "day=2/part-r-00000.jsonl": '{"c":"FR","n":"b"}\n',
  };
  const workDir = makeFolder();
  expect((await runJob(join(project, "days.flow.ts"), { ...options, workDir })).files).toEqual(expected);
  expect(readdirSync(workDir)).toContain("flows");
  await clean({ workDir, redis: false });
  expect(readdirSync(workDir)).not.toContain("flows");
  const kept = Object.entries(expected).map(([name, text]) => [`kept/${name}`, text]);
  expect((await runJob(project, options)).files).toEqual({ ...expected, ...Object.fromEntries(kept) });
  await expect(runJob(project, { ...options, replace: "day=*" })).rejects.toThrow(
    "add: --replace kept/day=1 --replace kept/day=2",
  );
});
