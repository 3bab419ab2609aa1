import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { makeFolder } from "../support/project.js";
import { runJob } from "../support/run.js";
import { COUNTS, job, makePipeline } from "./steps.js";

const SINK = `import { appendFileSync, readFileSync } from "node:fs";
  const sink = {
    prepare: async () => ({ open: (out) => ({ write: (word, n) => out.append(Buffer.from(word + "=" + n + ";")) }) }),
    commit: async (_, { target, parts }) => appendFileSync(target, parts.map((part) => readFileSync(part)).join("")),
  };`;
const counted = 'const counted = await p.step("count", count, { input: p.input });';
const pipeline = makePipeline(
  {
    toTarget: `${counted} return p.step("load", load, { input: counted.output });`,
    toFolder: `${counted} await p.step("load", load, { input: counted.output }); return counted;`,
  },
  {
    "load/job.ts": job(
      `input: from.keyValue({ ${COUNTS} }), map: "identity", output: to.custom({ format: sink, ${COUNTS} })`,
      SINK,
    ),
  },
);
const files = { "in.txt": "a b a\n" };

test("a returned step whose format loads a target commits it once", async () => {
  const target = join(makeFolder(), "table");
  await runJob(pipeline, { files, output: [target], params: { plan: "toTarget" } });
  expect(readFileSync(target, "utf8")).toBe("a=2;b=1;");
});

test("where only the returned step tells that --output is a folder, it is still guarded", async () => {
  const options = { files, params: { plan: "toFolder" } };
  const { output, lines, summary } = await runJob(pipeline, options);
  expect(lines).toEqual(["a\t2", "b\t1"]);
  expect(summary.notes).toEqual([expect.stringMatching(/step "load" was neither read nor delivered/)]);
  await expect(runJob(pipeline, { ...options, output })).rejects.toThrow(/--overwrite/);
});
