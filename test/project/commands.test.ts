import { existsSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { packageRoot } from "../../runtime/base/package-info.js";
import { selectFolders } from "../../runtime/project/folders.js";
import { generate } from "../../runtime/project/generate.js";
import { initProject } from "../../runtime/project/init.js";
import { jobSource, makeFolder, writeFiles } from "../support/project.js";
import { millrace, readOutput, runJob } from "../support/run.js";

const text = (folder: string, name: string) => readFileSync(join(folder, name), "utf8");
const generateIn = (folder: string, options = {}) =>
  generate(selectFolders([folder]), { typeCheck: false, ...options });
const counting = (value: string) =>
  jobSource(`input: from.text(), shuffle: { key: z.string(), value: ${value} }, output: to.text()`);

describe("generate", () => {
  test("the example jobs' generated code is what the generator writes", async () => {
    expect(await generateIn(join(packageRoot, "jobs"), { check: true })).toMatchObject({ problems: [] });
  });

  test("every scaffold compiles as it stands", async () => {
    const folder = makeFolder({
      "job.ts": jobSource(`
        inputs: { "web-logs": from.text(), class: from.csv({ value: z.object({ at: z.date(), "*/": z.int64() }) }) },
        side: { stop: from.text() },
        shuffle: { key: z.string(), value: z.array(z.int()), combine: true, partition: "custom" },
        output: to.jsonl({ value: z.int() }),
        params: z.object({ day: z.date(), top: z.int().default(3) }),
        env: z.object({ TOKEN: z.string() }),`),
    });
    const { created, problems } = await generateIn(folder, { typeCheck: true });
    expect(problems).toEqual([]);
    expect(created.map((path) => path.slice(folder.length + 1)).sort()).toEqual([
      "combiner.ts",
      "job.test.ts",
      "mappers/class.ts",
      "mappers/web-logs.ts",
      "partitioner.ts",
      "reducer.ts",
    ]);
    expect(text(folder, "mappers/web-logs.ts")).toContain("WebLogsMapper");
  });

  test("regenerating after a schema change keeps the hand-written files, and a deleted test stays deleted", async () => {
    const folder = makeFolder({ "job.ts": counting("z.int()") });
    await generateIn(folder);
    writeFiles(folder, { "job.ts": counting("z.boolean()"), "mapper.ts": "// mine" });
    rmSync(join(folder, "job.test.ts"));
    expect((await generateIn(folder)).created).toEqual([]);
    expect(text(folder, "mapper.ts")).toBe("// mine");
    expect(text(folder, "generated/codecs.ts")).toContain("check.boolean");
  });

  test("the same declaration gives the same files wherever it is, and a second run writes nothing", async () => {
    const [first, second] = [
      makeFolder({ "job.ts": counting("z.json()") }),
      makeFolder({ "job.ts": counting("z.json()") }),
    ];
    for (const folder of [first, second]) await generateIn(folder);
    expect(readOutput(second)).toEqual(readOutput(first));
    expect(await generateIn(first)).toMatchObject({ created: [], updated: [] });
  });

  test("--check fails on stale or edited code, and writes nothing", async () => {
    const cwd = makeFolder({ "jobs/stale/job.ts": counting("z.int()"), "jobs/edited/job.ts": counting("z.int()") });
    await generateIn(cwd);
    const edited = `${text(cwd, "jobs/edited/generated/index.ts")}// edited`;
    writeFiles(cwd, { "jobs/stale/job.ts": counting("z.boolean()"), "jobs/edited/generated/index.ts": edited });
    const before = readOutput(cwd);
    const { status, stderr } = await millrace(["generate", "--check"], { cwd });
    expect(status).toBe(1);
    expect(stderr).toContain("jobs/stale/generated/codecs.ts is out of date");
    expect(stderr).toContain("jobs/edited/generated/index.ts is out of date");
    expect(readOutput(cwd)).toEqual(before);
  });

  test("a project's path aliases and ambient types apply, and its pipelines are type-checked", async () => {
    const folder = makeFolder({
      "tsconfig.json": '{ "compilerOptions": { "paths": { "@shared/*": ["./shared/*"] } } }',
      "shared/count.ts": 'import * as z from "zod"; export const count = z.int();',
      "shared/untyped.d.ts": 'declare module "untyped" { export const text: string; }',
      "node_modules/untyped/index.js": 'exports.text = "a";',
      "jobs/a/job.ts": `import { count } from "@shared/count";\n${counting("count")}`,
      "jobs/a/mapper.ts": 'import { text } from "untyped"; export const map = () => void text.trim();',
      "jobs/flow/pipeline.ts": 'import a from "../a/job.js";\nexport default a.nmae;',
    });
    const { problems } = await generateIn(join(folder, "jobs/flow"), { typeCheck: true });
    expect(problems).toEqual([expect.stringMatching(/flow\/pipeline\.ts:2:18: Property 'nmae' does not exist/)]);
  });

  test("one wrong job does not stop the others", async () => {
    const folder = makeFolder({ "a/job.ts": counting("z.any()"), "b/job.ts": counting("z.int()") });
    expect((await generateIn(folder)).problems).toEqual([
      expect.stringMatching(/a\/job\.ts: Job "test": V2 is z\.any/),
    ]);
    expect(existsSync(join(folder, "b/generated/index.ts"))).toBe(true);
  });
});

describe("init", () => {
  test("changes no file that exists, and only adds to package.json", () => {
    const own = {
      "tsconfig.json": "{}",
      Dockerfile: "FROM mine",
      ".gitignore": "mine",
      "jobs/word-count/job.ts": "// mine",
    };
    const manifest = { name: "mine", scripts: { test: "jest" }, devDependencies: { zod: "4.6.0" } };
    const folder = makeFolder({ ...own, "package.json": JSON.stringify(manifest, null, "\t") });
    initProject(folder);
    const files = readOutput(folder);
    expect(files).toMatchObject(own);
    expect(readdirSync(join(folder, "jobs/word-count"))).toEqual(["job.ts"]);
    expect(JSON.parse(files["package.json"])).toMatchObject({
      ...manifest,
      dependencies: { millrace: `file:${packageRoot}` },
    });
    expect(files["package.json"]).toContain('\n\t"name"');
    expect(initProject(folder)).toMatchObject({ created: [], added: [] });
    expect(readOutput(folder)).toEqual(files);
  });

  test("adds container files and vitest to an existing project only when asked, and to a new one always", () => {
    const extras = (folder: string) => {
      const files = readOutput(folder);
      const { scripts, devDependencies } = JSON.parse(files["package.json"]);
      const docker = ["Dockerfile", ".dockerignore", "compose.yaml"].map((name) => name in files);
      return {
        docker,
        vitest: ["test" in scripts, "vitest" in devDependencies, "jobs/word-count/job.test.ts" in files],
      };
    };
    const all = (docker: boolean, vitest: boolean) => ({
      docker: Array(3).fill(docker),
      vitest: Array(3).fill(vitest),
    });
    for (const options of [{}, { docker: true }, { vitest: true }]) {
      const folder = makeFolder({ "package.json": "{}" });
      initProject(folder, options);
      expect(extras(folder)).toEqual(all("docker" in options, "vitest" in options));
    }
    const fresh = makeFolder();
    initProject(fresh);
    expect(extras(fresh)).toEqual(all(true, true));
  });

  test("writes nothing beside a package.json that it cannot read", () => {
    const folder = makeFolder({ "package.json": "{ oops" });
    expect(() => initProject(folder)).toThrow(/package\.json is not JSON/);
    expect(readOutput(folder)).toEqual({ "package.json": "{ oops" });
  });
});

describe("new", () => {
  test("drafts a job from a sample, and the job runs on it", async () => {
    const cwd = makeFolder({ "package.json": "{}", "events.jsonl": '{"id":1,"tags":["a"]}\n{"id":2,"tags":[]}\n' });
    expect(await millrace(["new", "events", "--from", "events.jsonl"], { cwd })).toMatchObject({ status: 0 });
    expect(text(cwd, "jobs/events/job.ts")).toContain("tags: z.array(z.string())");
    expect((await runJob(join(cwd, "jobs/events"), { input: join(cwd, "events.jsonl") })).lines).toEqual([
      "records\t2",
    ]);
  });

  test.each([
    [["taken"], /already holds a job/],
    [["two words"], /name must be/],
    [["fine", "--from", "missing.csv"], /missing\.csv/],
  ])("refuses %j, and writes nothing", async (args, message) => {
    const files = { "package.json": "{}", "jobs/taken/job.ts": "// mine" };
    const cwd = makeFolder(files);
    expect(await millrace(["new", ...args], { cwd })).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(message),
    });
    expect(readOutput(cwd)).toEqual(files);
  });
});
