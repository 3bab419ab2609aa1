import { rmSync } from "node:fs";
import { join } from "node:path";
import { resume } from "millrace/runtime";
import { expect, test } from "vitest";
import { makeFolder, writeFiles } from "../support/project.js";
import { millrace, readOutput, runJob } from "../support/run.js";
import { COUNTS, job, makePipeline } from "./steps.js";

const CANARY = "canary-5d1e8b";
const counted = 'const counted = await p.step("count", count, { input: p.input });';
const pipeline = makePipeline(
  {
    twice: `${counted}
      if (fs.existsSync(gate + "/stop")) throw new Error("told to stop");
      return p.step("again", count, { input: p.input });`,
    asSide: `${counted}
      fs.appendFileSync(p.input.paths[0] + "/a.txt", "more\\n");
      return p.step("look", look, { input: counted.output, side: { lines: p.input } });`,
    filtered: `${counted} return p.step("some", some, { input: p.input });`,
    // With this job in the bundle, --output may be a database.
    load: 'return p.step("load", load, { input: p.input });',
    prints: `console.log("out " + process.env.API_TOKEN);
      console.error("err " + new URL(process.env.TARGET).password);
      throw new Error("thrown " + process.env.API_TOKEN);`,
    password: `return p.step("count", count, { input: { paths: ["postgres://me:" + process.env.API_TOKEN + "@127.0.0.1:1/db"] } });`,
  },
  {
    "look/job.ts": job(`input: from.keyValue({ ${COUNTS} }), side: { lines: from.text() }, map: "identity",
      env: z.object({ API_TOKEN: z.string().optional() }), output: to.text({ ${COUNTS} })`),
    "some/job.ts": job(`input: from.text({ filter: (path) => path.endsWith("b.txt") }), map: "identity",
      output: to.text({ key: z.int(), value: z.string() })`),
    "load/job.ts": job(`input: from.csv({ value: z.object({ n: z.int() }) }),
      output: to.sql({ table: "counts", value: z.object({ n: z.int() }) })`),
    "load/mapper.ts": "export const map = (_, row, ctx) => ctx.emit(null, row);",
  },
);
const files = { "a.txt": "a\n", "b.txt": "b\n" };

test.each([
  ["a.txt has changed", (input) => writeFiles(input, { "a.txt": "other\n" })],
  ["c.txt has appeared", (input) => writeFiles(input, { "c.txt": "c\n" })],
  ["b.txt has gone", (input) => rmSync(join(input, "b.txt"))],
])("a resumed pipeline does not mix two versions of its input: %s", async (message, change) => {
  const [input, gate, workDir] = [makeFolder(files), makeFolder({ stop: "" }), makeFolder()];
  const first = runJob(pipeline, { input, workDir, runId: "r", params: { plan: "twice", gate } });
  await expect(first).rejects.toThrow("told to stop");
  rmSync(join(gate, "stop"));
  change(input);
  await expect(resume("r", { workDir, redis: false })).rejects.toThrow(`${message} since the step "count" read`);
});

test("a file that changes in mid-run is refused, also as another format's side input", async () => {
  await expect(runJob(pipeline, { files, params: { plan: "asSide" } })).rejects.toThrow(/"look".*a\.txt has changed/);
});

test("steps may read the same paths again, each through its own filter", async () => {
  const again = await runJob(pipeline, { files, params: { plan: "twice", gate: makeFolder() } });
  expect(again.lines).toEqual(["a\t1", "b\t1"]);
  expect((await runJob(pipeline, { files, params: { plan: "filtered" } })).lines).toEqual(["0\tb"]);
});

test.each([
  ["prints", /out \*\*\*.*thrown \*\*\*/s],
  ["password", /holds a password/],
])("a secret in the function is neither shown nor stored: %s", async (plan, shown) => {
  const cwd = makeFolder(files);
  const env = { API_TOKEN: `${CANARY}-1`, TARGET: `postgres://me:${CANARY}-2@127.0.0.1:1/db` };
  const places = ["-i", "a.txt", "-o", "env:TARGET", "--work-dir", "work"];
  const ended = await millrace(["run", pipeline, ...places, `--param=plan=${plan}`], { cwd, env });
  expect(ended.stderr).toMatch(shown);
  expect(JSON.stringify([ended, readOutput(cwd)])).not.toContain(CANARY);
});
