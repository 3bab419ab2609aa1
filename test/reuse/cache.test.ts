import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { afterEach, expect, test, vi } from "vitest";
import { clean } from "../../runtime/api/exports/runtime.js";
import { jobCodeOf } from "../../runtime/ledger/code-version.js";
import { NOT_REUSED as WHY } from "../../runtime/ledger/reuse-text.js";
import { packStably } from "../../runtime/plan/stable-plan.js";
import { isLastingVersion } from "../../runtime/storage/version.js";
import { jobSource, makeFolder, writeFiles } from "../support/project.js";
import { millrace, runJob, startMillrace, until } from "../support/run.js";
import { cachedFiles, Project, pipelineSource, reuseIn } from "./support.js";

const PAIR = "key: z.string(), value: z.int()";
const FILES = { a: "1\n2\n", b: "2\n3\n", c: "3\n4\n" };
const COUNTS = ["1\t1", "2\t2", "3\t2", "4\t1"];

/** Counts lines. `first` is code that the mapper runs for each. */
function counting(first = "", members = "", input = "from.text()") {
  const job = makeFolder({
    "job.ts": jobSource(`input: ${input}, shuffle: { ${PAIR} }, output: to.text({ ${PAIR} }), ${members}`),
    "mapper.ts": `import * as fs from "node:fs";\nexport const map = async (_, line, ctx) => { ${first}; ctx.emit(line, 1); };`,
    "reducer.ts": "export const reduce = (line, ones, ctx) => { ctx.emit(line, [...ones].length); };",
  });
  const options = { input: makeFolder(FILES), workDir: makeFolder(), cache: true };
  return { job, ...options, run: (more = {}) => runJob(job, { ...options, ...more }) };
}

afterEach(() => vi.unstubAllEnvs());

test("a pipeline runs again only the steps that an edit reaches, and says why", async () => {
  const project = new Project();
  const after = async (edit: () => unknown, options = {}) => {
    edit();
    return reuseIn((await project.run(options)).summary);
  };
  const all = { parse: "all", count: "all", totals: "all", sort: "all" };
  const [code, remade] = [`none: ${WHY.code}`, `none: ${WHY.remade}`];
  expect((await after(() => {})).parse).toBe(`none: ${WHY.first}`);
  expect(await after(() => project.edit("sort/mapper.ts", 1), { concurrency: 1 })).toEqual({ ...all, sort: code });
  expect(await after(() => project.edit("node_modules/outside/index.js", 1))).toMatchObject({
    parse: "all",
    count: code,
    sort: remade,
  });
  expect(await after(() => writeFiles(project.input, { "a.txt": "weir\n" }))).toMatchObject({
    parse: `3: ${WHY.files}`,
    count: `4: ${WHY.remade}`,
  });
  expect((await after(() => {}, { params: { by: 2 } })).parse).toBe(`none: ${WHY.params}`);

  // The function is no step's code, but what it does to a step's modules as it loads is.
  const withTop = (preamble: string) => () =>
    writeFiles(project.folder, {
      "pipeline.ts": pipelineSource('return p.step("sort", sort, { input: summed.output });', preamble),
    });
  expect(await after(withTop("const own = []; for (const n of [1]) own.push(n);"))).toEqual(all);
  expect((await after(withTop("Date.prototype.getHours = () => 7;"))).parse).toBe(code);
});

test("maps are reused when the number of reducers grows, and integer keys still spread", async () => {
  const job = makeFolder({
    "job.ts": jobSource(
      "input: from.text(), shuffle: { key: z.int(), value: z.int() }, output: to.text({ key: z.int(), value: z.int() })",
    ),
    "mapper.ts": "export const map = (_, line, ctx) => { ctx.emit(Number.parseInt(line), 1); };",
    "reducer.ts": "export const reduce = (n, ones, ctx) => { ctx.emit(n, [...ones].length); };",
  });
  const numbers = Array.from({ length: 50 }, (_, n) => n);
  const options = { input: makeFolder({ a: numbers.join("\n") }), workDir: makeFolder(), cache: true };
  await runJob(job, options);
  writeFiles(options.input, { b: numbers.map((n) => String(n).padEnd(100_000)).join("\n") });
  const { summary, files, lines } = await runJob(job, options);
  expect(reuseIn(summary).map).toBe(`1: ${WHY.files}`);
  expect(Object.keys(files)).toEqual(["part-r-00000", "part-r-00001"]);
  expect(lines.sort()).toEqual(numbers.map((n) => `${n}\t2`).sort());
});

test.each([
  ["fit", 3000, "z.int()", "1"],
  ["do not fit", 150_000, "z.int()", "1"],
  ["are texts in input order", 3000, "z.string()", "ctx.source.path.at(-1)"],
])("reducers combine the pairs of many maps, whose values %s", async (_, keys, value, emitted) => {
  const pair = `key: z.string(), value: ${value}`;
  const job = makeFolder({
    "job.ts": jobSource(`input: from.text(), shuffle: { ${pair}, combine: true }, output: to.text({ ${pair} })`),
    "mapper.ts": `export const map = (_, line, ctx) => { for (let n = 0; n < +line; n++) ctx.emit("k" + n, ${emitted}); };`,
    "combiner.ts": `export const combine = (key, values) => { if (key[0] !== "k") throw key; return values.reduce((a, b) => a + b); };`,
    "reducer.ts": `export const reduce = (key, values, ctx) => { ctx.emit(key, [...values].reduce((a, b) => a + b)); };`,
  });
  const options = { input: makeFolder({ a: `${keys}`, b: "0", c: "2000", d: "10", e: "3000" }), taskMemory: "16MB" };
  const [cached, plain] = await Promise.all([runJob(job, { ...options, cache: true }), runJob(job, options)]);
  expect(cached.lines).toHaveLength(keys);
  expect(cached.lines.join() === plain.lines.join()).toBe(true);
});

test("a file that comes, goes or changes disturbs only the packs around it", () => {
  const split = (n: number, length: number) => ({ path: `/logs/${n}`, start: 0, length, size: length });
  const names = (splits) => packStably(splits, undefined, false).map((pack) => JSON.stringify(pack));
  const sizes = fc.array(fc.nat(2 ** 21), { minLength: 1, maxLength: 9 });
  const check = (some: number[], at: number, length: number | null): void => {
    const before = Array.from({ length: 1500 }, (_, n) => split(n, some[n % some.length]));
    const after = before.toSpliced(at, 1, ...(length === null ? [] : [split(at, length)]));
    const known = new Set(names(before));
    expect(packStably(after, undefined, false).flat()).toEqual(after);
    expect(known.size).toBeLessThan(1000);
    expect(names(after).filter((pack) => !known.has(pack)).length).toBeLessThanOrEqual(4);
  };
  fc.assert(fc.property(sizes, fc.nat(1499), fc.option(fc.nat(2 ** 23)), check), { seed: 1, numRuns: 30 });
});

test("what has no version is never reused, and an environment variable in the code counts", async () => {
  vi.stubEnv("REUSE_TEST", "first");
  const twice = async ({ run }) => reuseIn((await run().then(() => run())).summary);
  expect(await twice(counting("", "env: z.object({ REUSE_TEST: z.string() })"))).toEqual({
    map: `none: ${WHY.env}`,
    reduce: `none: ${WHY.env}`,
  });
  const format = `{ plan: async () => [{ path: "made", start: 0, length: 1, size: 1, version: "1" }],
    open: async (_split, _options, ctx) => (await import("millrace/formats")).sourceOfPairs([[null, "a"]], ctx) }`;
  const custom = counting("", "", `from.custom({ format: ${format}, key: z.null(), value: z.string() })`);
  expect((await twice(custom)).map).toBe(`none: ${WHY.custom}`);
  const reading = counting("line = process.env.REUSE_TEST");
  await reading.run();
  vi.stubEnv("REUSE_TEST", "second");
  expect((await reading.run()).lines).toEqual(["second\t6"]);

  const now = Math.floor(Date.now() / 1000) * 1000;
  expect(isLastingVersion("/a", `1|${now}|${now}|`)).toBe(false);
  expect(isLastingVersion("/a", `1|${now}|${now - 5000}|`)).toBe(true);
  expect(isLastingVersion("http://host/a", '1|5|"5f-1"|#0123456789abcdef')).toBe(false);
});

test.each([
  "z.object({ REGION: z.string() }).parse(process.env)",
  'import { env } from "node:process"; env.REGION',
  'import process2 from "process"; process2.env.REGION',
  "const { env } = process; env.REGION",
  'const get = (name) => process.env[name]; get("REGION")',
])("an environment variable counts in: %s", (code) => {
  expect(jobCodeOf(code, []).variables).toEqual(["REGION"]);
});

test("a parameter's default counts by its value in each run", async () => {
  const file = join(makeFolder({ today: "monday" }), "today");
  const today = `process.getBuiltinModule("node:fs").readFileSync(${JSON.stringify(file)}, "utf8")`;
  const { run } = counting("line = ctx.params.day", `params: z.object({ day: z.string().default(() => ${today}) })`);
  await run();
  writeFileSync(file, "tuesday");
  const { lines, summary } = await run();
  expect(lines).toEqual(["tuesday\t6"]);
  expect(reuseIn(summary).map).toBe(`none: ${WHY.params}`);
});

test("a built bundle reuses the tasks of its source, from any folder", async () => {
  const { job, input, workDir, run } = counting("const LIMIT = process.env.REGION; line ??= LIMIT");
  await run();
  vi.stubEnv("LIMIT", "is no variable of this job");
  const release = makeFolder();
  await millrace(["build", job, "--out-dir", release]);
  const { summary } = await runJob(join(release, readdirSync(release)[0]), { input, workDir, cache: true });
  expect(reuseIn(summary)).toEqual({ map: "all", reduce: "all" });
});

test("reducers that are reused were built on the same maps, though the mapper emits at random", async () => {
  const { run, workDir } = counting(
    "for (let n = 1; n < 50; n++) ctx.emit(String(Math.random()), 1); line = String(Math.random())",
  );
  await run({ reducers: 3 });
  const entryOf = (suffix: string) =>
    cachedFiles(workDir).find((path) => path.endsWith(".json") && readFileSync(path, "utf8").includes(`"${suffix}"`));
  for (const suffix of ["-m-00001", "-r-00001"]) rmSync(entryOf(suffix) as string);
  const { summary, lines } = await run({ reducers: 3 });
  expect(reuseIn(summary)).toEqual({ map: `2: ${WHY.gone}`, reduce: `none: ${WHY.remade}` });
  expect(lines).toHaveLength(300);
});

test("an edit to the output does not reach the cache, which keeps to its limit and is emptied by clean", async () => {
  const { run, workDir, input } = counting();
  writeFileSync(join((await run()).output, "part-r-00000"), "edited");
  const again = await run();
  expect([again.lines, reuseIn(again.summary)]).toEqual([COUNTS, { map: "all", reduce: "all" }]);

  // A map's output here is 32 KB, so two fit, and the newest run's come first.
  const limited = { input: makeFolder({ z: "9\n" }), cacheSize: "100KB" };
  await run(limited);
  expect(cachedFiles(workDir).reduce((sum, path) => sum + statSync(path).size, 0)).toBeLessThan(100 * 1024);
  expect(reuseIn((await run(limited)).summary)).toEqual({ map: "all", reduce: "all" });
  await expect(run({ input, cache: false, cacheSize: "1GB" })).rejects.toThrow("--cache-size needs --cache");

  mkdirSync(join(workDir, "cache/format-2"));
  writeFiles(workDir, { "cache/mine": "a user's" });
  expect(await clean({ workDir, redis: false })).toMatchObject({ cache: true });
  expect(["format-1", "format-2", "mine"].map((name) => existsSync(join(workDir, "cache", name)))).toEqual([
    false,
    false,
    true,
  ]);
});

test("a killed run leaves its finished maps, and a run outlives the emptying of the cache and a rival", async () => {
  const gate = makeFolder();
  const [waiting, open] = ["waiting", "open"].map((name) => JSON.stringify(join(gate, name)));
  const { job, input, workDir, run } = counting(
    `while (line === "4" && !fs.existsSync(${open})) await new Promise((done) => setTimeout(done, 10, fs.writeFileSync(${waiting}, "")))`,
  );
  const args = ["run", job, "--input", input, "--work-dir", workDir, "--cache", "--concurrency", "1", "--output"];
  const start = async (output: string) => {
    rmSync(join(gate, "waiting"), { force: true });
    const started = startMillrace([...args, join(gate, output)]);
    await until(() => existsSync(join(gate, "waiting")));
    return started;
  };
  const killed = await start("killed");
  await until(() => cachedFiles(workDir).filter((path) => path.endsWith(".json")).length === 3);
  killed.child.kill("SIGKILL");
  await killed.ended;

  const second = await start("second");
  await until(async () => (await millrace(["status", "--work-dir", workDir])).stdout.match(/running +map 2\/3/));
  await clean({ workDir, redis: false });
  const rivals = Promise.all([run({ cacheSize: 1 }), run()]);
  writeFiles(gate, { open: "" });
  const { status, stderr } = await second.ended;
  expect(status, stderr).toBe(0);
  expect(stderr).toMatch(/Reuse:\n +map +reused 2 of 3 tasks: /);
  expect(readFileSync(join(gate, "second/part-r-00000"), "utf8")).toBe(`${COUNTS.join("\n")}\n`);
  expect((await rivals).map(({ lines }) => lines)).toEqual([COUNTS, COUNTS]);
});
