import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { resume } from "../../runtime/api/exports/runtime.js";
import { NOT_REUSED as WHY } from "../../runtime/ledger/reuse-text.js";
import { makeFolder, writeFiles } from "../support/project.js";
import { readOutput } from "../support/run.js";
import { Project, pipelineSource, reuseIn } from "./support.js";

/** Fails a run in its last step, mends that, makes `edit`, and checks the resumed run against one from nothing. */
async function resumedAfter(edit: (project: Project) => void, body?: string): Promise<Record<string, string>> {
  const project = new Project();
  const output = join(makeFolder(), "out");
  writeFiles(project.folder, {
    "sort/mapper.ts": 'export const map = () => {}; export const setup = () => { throw new Error("a bug"); };',
  });
  if (body) writeFiles(project.folder, { "pipeline.ts": pipelineSource(body) });
  await expect(project.run({ cache: false, runId: "r", output })).rejects.toThrow(
    /a bug.*millrace resume r --new-code JOB/s,
  );
  project.edit("sort/mapper.ts", 0);
  edit(project);
  const summary = await resume("r", { workDir: project.workDir, redis: false, newCode: project.folder });
  const fresh = await project.run({ cache: false });
  expect([readOutput(output), summary.counters]).toEqual([fresh.files, fresh.summary.counters]);
  return reuseIn(summary);
}

const DISCARDING = `await p.discard(parsed.output); await p.discard(counted.output);
  return await p.step("sort", sort, { input: summed.output });`;

test("finished steps are kept, even where their outputs have been discarded", async () => {
  const sort = `none: ${WHY.unfinished}`;
  expect(await resumedAfter(() => {}, DISCARDING)).toEqual({ parse: "all", count: "all", totals: "all", sort });
});

test("a discarded output that new code needs is made again", async () => {
  expect(await resumedAfter((project) => project.edit("totals/flow.ts", 1), DISCARDING)).toMatchObject({
    parse: `none: ${WHY.discarded}`,
    totals: `none: ${WHY.code}`,
  });
});

test.each([
  ["is external", { "node_modules/outside/index.js": "export const offset = 1;" }],
  ["is bundled", { "node_modules/factor/package.json": '{ "name": "factor", "version": "2.0.0" }' }],
])("a step runs again, with those that read it, after a change to a package that %s", async (_, files) => {
  expect(await resumedAfter((project) => writeFiles(project.folder, files))).toMatchObject({
    parse: "all",
    count: `none: ${WHY.code}`,
    totals: `none: ${WHY.remade}`,
  });
});

test("a step runs again if its input has changed", async () => {
  const { parse } = await resumedAfter((project) => writeFiles(project.input, { "f.txt": "weir\n" }));
  expect(parse).toBe(`none: ${WHY.files}`);
});

test("a step runs again if a variable that it reads has changed", async () => {
  onTestFinished(() => void vi.unstubAllEnvs());
  expect(await resumedAfter(() => vi.stubEnv("REUSE_OFFSET", "1"))).toMatchObject({
    parse: "all",
    count: `none: ${WHY.variables}`,
  });
});
