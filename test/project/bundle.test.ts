import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, statSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test, vi } from "vitest";
import { BadRecordError, UsageError } from "../../runtime/base/errors.js";
import { addToCache } from "../../runtime/base/local-files.js";
import { packageRoot } from "../../runtime/base/package-info.js";
import { BinaryWriter } from "../../runtime/codec/binary-writer.js";
import { loadBundle, openBundle } from "../../runtime/job/open-bundle.js";
import { bundleJob } from "../../runtime/project/cached-bundle.js";
import { jobSource, makeFolder, makeJob, wireJob, writeFiles } from "../support/project.js";

const copy = (value = "z.string()", more = "") =>
  jobSource(`input: from.text(), output: to.text({ value: ${value} }), ${more}`);
const mapper = (body: string) => `export const map = () => ${body};`;

async function mapped(folder: string) {
  return (await loadBundle(await bundleJob(folder))).jobs[0].inputs.input.mapper.run(0, "", {});
}

/** Runs a script in a new process, with `project` imported. */
function inNode(script: string, cwd: string): string {
  const url = pathToFileURL(join(packageRoot, "dist/runtime/project/index.js"));
  const source = `import * as project from "${url}"; import { loadBundle } from "${new URL("../job/index.js", url)}"; ${script}`;
  return execFileSync(process.execPath, ["--input-type=module", "-e", source], { cwd, encoding: "utf8" }).trim();
}

test("a job with no node_modules above it runs on this Millrace's own classes", async () => {
  const job = await wireJob({
    "job.ts": jobSource(`input: from.text(), shuffle: { key: z.string(), value: z.int().min(1) }, reduce: "identity",
      output: to.text({ key: z.string(), value: z.int() })`),
    "mapper.ts": mapper("{}"),
  });
  expect(() => job.shuffle.value.write(new BinaryWriter(), 0)).toThrow(BadRecordError);
});

test("an edit to any imported file reaches the next bundle, even one of the same size", async () => {
  const folder = makeJob({
    "job.ts": copy(),
    "mapper.ts": `import { n } from "./n.js"; ${mapper("n")}`,
    "n.ts": "export const n = 0;",
  });
  for (let n = 1; n < 5; n++) {
    await bundleJob(folder);
    writeFiles(folder, { "n.ts": `export const n = ${n};` });
    expect(await mapped(folder)).toBe(n);
  }
});

test("a changed schema is regenerated, and an unchanged job's folder is left alone", async () => {
  const folder = makeJob({ "job.ts": copy(), "mapper.ts": mapper("1") });
  const stamps = () =>
    readdirSync(folder, { recursive: true }).map((name) => [name, statSync(join(folder, name)).mtimeMs]);
  await bundleJob(folder);
  const before = stamps();
  await bundleJob(folder);
  expect(stamps()).toEqual(before);
  writeFiles(folder, { "job.ts": copy("z.boolean()") });
  await bundleJob(folder);
  expect(readFileSync(join(folder, "generated/codecs.ts"), "utf8")).toContain("check.boolean");
});

test("an unchanged job is bundled without loading esbuild or ts-morph", async () => {
  const folder = makeJob({ "job.ts": copy(), "mapper.ts": mapper("1") });
  const { hash } = await bundleJob(folder);
  const script = `import { createRequire } from "node:module";
    const { hash } = await project.bundleJob(${JSON.stringify(folder)});
    const loaded = Object.keys(createRequire(process.cwd() + "/").cache).filter((path) => /esbuild|ts-morph/.test(path));
    console.log(hash, loaded.length);`;
  await vi.waitFor(() => expect(inNode(script, packageRoot)).toBe(`${hash} 0`), { timeout: 60_000 });
});

test("a flow's code is printed again when it is stale or was edited, and only then", async () => {
  const flow = (test: string) => `import { defineFlow, from, to } from "millrace"; import * as z from "zod";
    export default defineFlow({ name: "test", input: from.csv({ value: z.object({ a: z.int(), b: z.int(), c: z.int() }) }),
      build: (rows) => rows.filter((row) => ${test}).pick("a").write(to.csv()) });`;
  const folder = makeFolder({ "flow.ts": flow("row.b > 1") });
  const read = (name: string) => readFileSync(join(folder, "generated", name), "utf8");
  await bundleJob(folder);
  const stages = read("stages.ts");

  writeFiles(folder, { "flow.ts": flow("row.b > 2"), "generated/stages.ts": stages.replaceAll("\n", "\r\n") });
  const script = `import { createRequire } from "node:module";
    await project.bundleJob(${JSON.stringify(folder)});
    console.log(Object.keys(createRequire(process.cwd() + "/").cache).some((path) => /ts-morph/.test(path)));`;
  expect(inNode(script, packageRoot)).toBe("false");

  writeFiles(folder, { "generated/stages.ts": `${stages}throw new Error("edited");\n` });
  await bundleJob(folder);
  expect(read("stages.ts")).toBe(stages);
  writeFiles(folder, { "flow.ts": flow("row.c > 2") });
  await bundleJob(folder);
  expect(read("declaration.ts")).toContain('["a", "c"]');
});

test("a stack trace names the TypeScript file and line", async () => {
  const folder = makeJob({ "job.ts": copy(), "mapper.ts": `type A = 1;\n\n${mapper("new Error().stack")}` });
  const script = `const { code, hash } = await project.bundleJob(".");
    console.log((await loadBundle({ code, hash })).jobs[0].inputs.input.mapper.run());`;
  expect(inNode(script, folder)).toContain(`${join(folder, "mapper.ts")}:3:`);
});

test("a bundle is refused when it is not what its hash says", async () => {
  const { code, hash } = await bundleJob(makeJob({ "job.ts": copy(), "mapper.ts": mapper("1") }));
  await expect(loadBundle({ code: code.slice(0, -1), hash })).rejects.toThrow(/damaged/);
});

const greeter = (text: string) => ({
  "node_modules/greeter/package.json": '{ "name": "greeter" }',
  "node_modules/greeter/index.js": `exports.text = require("node:path").basename("/${text}");`,
});
const greeting = `import { text } from "greeter"; ${mapper("text")}`;

test("a CommonJS dependency travels in the bundle", async () => {
  const folder = makeJob({ "job.ts": copy(), "mapper.ts": greeting, ...greeter("bundled") });
  expect((await bundleJob(folder)).code).toContain("/bundled");
  expect(await mapped(folder)).toBe("bundled");
});

test("each instance has the job's own modules afresh, and shares its packages", async () => {
  const folder = makeJob({
    "job.ts": copy(),
    "own.ts": "export const own = await Promise.resolve({ calls: 0 });",
    "mapper.ts": `import { own } from "./own.js"; import shared from "counter";
      const text = \`\nimport x from "y";\n\`;
      ${mapper("[++own.calls, ++shared.calls, text.length]")}`,
    "node_modules/counter/package.json": '{ "name": "counter" }',
    "node_modules/counter/index.js": "module.exports = { calls: 0 };",
  });
  const { fresh } = await openBundle(await bundleJob(folder));
  const call = async () => (await fresh()).jobs[0].inputs.input.mapper.run();
  expect([await call(), await call()]).toEqual([
    [1, 1, 20],
    [1, 2, 20],
  ]);
});

test.each([
  [true, "const GAP = 30 * 60; const WORD = /a+/i; function f(n) { let m = n; m++; return m; }"],
  [true, "const A = z.object({ a: z.int().optional() }); const f = A.extend({ b: z.enum(['x']) });"],
  [false, "let f = 0; export const cleanup = () => f++;"],
  [false, "let f; export const cleanup = () => { [f] = [1]; };"],
  [false, "const f = new Map();"],
  [false, "const f = [];"],
  [false, "const f = /a/g;"],
  [false, "const f = () => { f.cache ??= 1; };"],
  [false, "const f = (() => { let n = 0; return () => n++; })();"],
  [false, "const f = z.array(z.int()).parse([]);"],
  [false, "class f { static seen = []; }"],
])("stateless is %s for modules with: %s", async (stateless, code) => {
  const source = `import * as z from "zod"; ${code} ${mapper("f")}`;
  const modules = await openBundle(await bundleJob(makeJob({ "job.ts": copy(), "mapper.ts": source })));
  expect(modules.stateless).toBe(stateless);
});

test("an external package comes from the project, or else from the worker's working directory", async () => {
  const files = { "job.ts": copy("z.string()", 'external: ["greeter"]'), "mapper.ts": greeting };
  expect(await mapped(makeJob({ ...files, ...greeter("project") }))).toBe("project");
  const bare = makeJob(files);
  await expect(mapped(bare)).rejects.toThrow(/npm install greeter/);
  const script = `const { code, hash } = await project.bundleJob(${JSON.stringify(bare)});
    console.log((await loadBundle({ code, hash })).jobs[0].inputs.input.mapper.run());`;
  expect(inNode(script, makeFolder(greeter("worker")))).toBe("worker");
});

test("a job whose schemas differ where it is loaded is refused", async () => {
  const folder = makeJob({ "job.ts": copy("process.env.OTHER ? z.int() : z.string()"), "mapper.ts": mapper("1") });
  const script = `const { code, hash } = await project.bundleJob(".");
    process.env.OTHER = "1";
    await loadBundle({ code, hash }).catch((error) => console.log(error.message));`;
  expect(inNode(script, folder)).toMatch(/declares other schemas here/);
});

test("options that differ where a job is loaded are checked again", () => {
  const job = jobSource("input: from.text(), output: to.text(), map: { attempts: Number(process.env.TRIES ?? 2) }");
  const script = `const bundle = await project.bundleJob(".");
    process.env.TRIES = "many";
    await loadBundle(bundle).catch((error) => console.log(error.message));`;
  expect(inNode(script, makeJob({ "job.ts": job, "mapper.ts": mapper("1") }))).toMatch(/map\.attempts must be a whole/);
});

test("a pipeline whose parameters differ where it is loaded is refused", () => {
  const source = `import { definePipeline } from "millrace"; import * as z from "zod";
    const params = z.object({ [process.env.OTHER ?? "rounds"]: z.int() });
    export default definePipeline({ name: "test", params, run() {} });`;
  const script = `const bundle = await project.bundleJob(".");
    await loadBundle(bundle);
    process.env.OTHER = "other";
    await loadBundle(bundle).catch((error) => console.log(error.message));`;
  expect(inNode(script, makeFolder({ "pipeline.ts": source }))).toMatch(/declares other parameters here/);
});

test("__dirname in a job's own module is explained", async () => {
  const files = { "job.ts": jobSource("input: from.text(), output: to.text()") };
  await expect(wireJob({ ...files, "mapper.ts": "export const map = __dirname;" })).rejects.toThrow("side input");
});

test("a misspelt cleanup is refused, not ignored", async () => {
  const files = { "job.ts": copy(), "mapper.ts": `${mapper("1")} export const cleanUp = () => {};` };
  await expect(wireJob(files)).rejects.toThrow(/exports cleanUp. The names are setup and cleanup/);
});

test("the cache drops files that are over a week old", () => {
  const folder = makeFolder({ old: "", recent: "" });
  utimesSync(join(folder, "old"), 0, 0);
  addToCache(join(folder, "new"), "");
  expect(readdirSync(folder).sort()).toEqual([".swept", "new", "recent"]);
});

test("a pipeline's bundle holds each job that it imports", async () => {
  const folder = makeFolder({
    "both/pipeline.ts": 'import a from "../a/job.js"; import b from "./b/job.js"; export default { steps: [a, b] };',
    "a/job.ts": copy(),
    "a/mapper.ts": mapper("1"),
    "both/b/job.ts": copy("z.int()"),
    "both/b/mapper.ts": mapper("2"),
  });
  const { code, hash, kind } = await bundleJob(join(folder, "both"));
  const { pipeline, jobs } = await loadBundle({ code, hash });
  expect(kind).toBe("pipeline");
  expect(pipeline.steps.map((step) => jobs.find((job) => job.declaration === step).inputs.input.mapper.run())).toEqual([
    1, 2,
  ]);
});

test.each([
  ["no job.ts", {}, /not a folder with a job\.ts/],
  ["no mapper", { "job.ts": copy() }, /mapper\.ts is missing.*millrace generate/],
  [
    "no map export",
    { "job.ts": copy(), "mapper.ts": "export const mapper = () => {};" },
    /mapper\.ts must export.* map/,
  ],
  ["a syntax error", { "job.ts": copy(), "mapper.ts": "\nexport const = 1;" }, /mapper\.ts:2:14: /],
  ["no default export", { "job.ts": "export const job = 1;" }, /export default defineJob/],
  ["a job.ts that throws", { "job.ts": '\n\nthrow new Error("no luck");' }, /job\.ts(:3:7)?: no luck/],
])("a folder with %s is a usage error that says so", async (_, files, message) => {
  const error = await bundleJob(makeJob(files)).catch((error) => error);
  expect(error).toBeInstanceOf(UsageError);
  expect(error.message).toMatch(message);
});
