import { once } from "node:events";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { afterAll, describe, expect, onTestFinished, test } from "vitest";
import { startWebServer } from "../storage/web-server.js";
import { eventually, TestFleet } from "../support/fleet.js";
import { makeFolder } from "../support/project.js";
import { lacksRedis } from "../support/redis.js";
import { linesOf, millrace, readOutput, runJob } from "../support/run.js";
import { job } from "./steps.js";

const ROW = "z.object({ id: z.int(), name: z.string() })";
const PAIR = "key: z.int(), value: z.string()";
const numbers = (count) => Array.from({ length: count }, (_, n) => `${n}\n`).join("");

const web = await startWebServer();
afterAll(() => web.stop());
const urlOf = (path) => `http://127.0.0.1:${web.port}/${path}`;

const lookup = makeFolder({
  "job.ts": job(`input: from.text(), output: to.text(), side: {
    text: from.text(), pairs: from.keyValue({ ${PAIR} }), whole: from.wholeFile(), csv: from.csv({ value: ${ROW} }),
    jsonl: from.jsonl({ value: ${ROW} }), parquet: from.parquet({ value: ${ROW} }), sequence: from.sequenceFile({ ${PAIR} }) }`),
  "mapper.ts": `export async function setup({ side }) {
      const found = [[...(await side.whole.toMap()).keys()][0].split("/").pop()];
      for (const name of ["text", "pairs", "sequence"]) found.push(...(await side[name].toMap()).values());
      for (const name of ["csv", "jsonl", "parquet"]) for await (const [, row] of side[name]) found.push(row.name);
      return found.join();
    }
    export const map = (_offset, _line, ctx) => ctx.emit(null, ctx.state);`,
});
const FOUND = "logo.bin,one,two,three,four,five,six";

const sideFiles = (async () => {
  const { output } = await runJob(
    {
      "job.ts": job(
        `input: from.text(), output: to.parquet({ value: ${ROW} }), outputs: { seq: to.sequenceFile({ ${PAIR} }) }`,
      ),
      "mapper.ts":
        'export const map = (_k, _v, ctx) => { ctx.emit(null, { id: 6, name: "six" }); ctx.outputs.seq.emit(3, "three"); };',
    },
    { files: { "in.txt": "x" } },
  );
  const written = (start) =>
    readFileSync(
      join(
        output,
        readdirSync(output).find((name) => name.startsWith(start)),
      ),
    );
  const files = {
    text: ["words.gz", gzipSync("one\n"), "ranges"],
    pairs: ["pairs.txt", "2\ttwo\n", "chunked"],
    whole: ["logo.bin", "bytes", "ranges"],
    csv: ["rows.csv", "id,name\n4,four\n", "ranges"],
    jsonl: ["rows.jsonl", '{"id":5,"name":"five"}\n', "ranges,gzip"],
    parquet: ["rows.parquet", written("part"), "ranges"],
    sequence: ["rows.seq", written("seq"), "ranges"],
  };
  for (const [file, bytes] of Object.values(files)) web.files.set(file, Buffer.from(bytes));
  return Object.entries(files).flatMap(([name, [file, , habits]]) => [
    "--side",
    `${name}=${urlOf(`${habits}/${file}`)}`,
  ]);
})();

test("remote side inputs of every file format are fetched once for all tasks, and no copy is left", async () => {
  const side = await sideFiles;
  const requestsFor = async (tasks) => {
    const [cwd, TMPDIR] = [makeFolder({ "in.txt": numbers(8) }), makeFolder()];
    web.seen.length = 0;
    const args = [
      "run",
      lookup,
      "-i",
      "in.txt",
      "-o",
      "out",
      "--concurrency",
      "2",
      "--split-size",
      `${16 / tasks}`,
      ...side,
    ];
    expect(await millrace(args, { cwd, env: { TMPDIR } })).toMatchObject({ status: 0 });
    const files = readOutput(join(cwd, "out"));
    // The first split also takes the line that starts at its end.
    expect(Object.keys(files)).toHaveLength(Math.max(1, tasks - 1));
    expect(linesOf(files)).toEqual(Array(8).fill(FOUND));
    expect(readdirSync(TMPDIR, { recursive: true }).filter((name) => name.includes("side-"))).toEqual([]);
    return web.seen.length;
  };
  expect(await requestsFor(8)).toBe(await requestsFor(1));
});

describe.skipIf(lacksRedis("side inputs on a fleet"))("on a fleet", () => {
  test("a worker holds one copy of a side input while its run lasts, and then removes it", async () => {
    const fleet = await TestFleet.start({ workers: 1, slots: 2, lease: "3s" });
    onTestFinished(() => fleet.stop());
    const folder = makeFolder({
      "in.txt": numbers(4),
      "job.ts": job("input: from.text(), output: to.text(), side: { stop: from.text() }"),
      // Not a recursive listing, which throws if a task's scratch folder goes in the meantime.
      "mapper.ts": `import { readdirSync } from "node:fs";
        const { TMPDIR } = process.env;
        const copies = () => readdirSync(TMPDIR).filter((pool) => pool.startsWith("millrace-" + process.ppid + "-"))
          .flatMap((pool) => readdirSync(TMPDIR + "/" + pool).filter((name) => /^side-/.test(name)).map((name) => pool + "/" + name));
        export const setup = (ctx) => ctx.side.stop.toMap();
        export const map = (_offset, _line, ctx) =>
          ctx.emit(null, ctx.state.size + " " + copies());`,
    });
    web.files.set("stop.txt", Buffer.from("a\nthe\n"));
    const output = join(fleet.folder, "out");
    await fleet.json(
      "run",
      folder,
      "-i",
      join(folder, "in.txt"),
      "-o",
      output,
      "--split-size",
      "2",
      "--side",
      `stop=${urlOf("ranges/stop.txt")}`,
    );
    const lines = linesOf(readOutput(output));
    expect(lines).toEqual(Array(4).fill(expect.stringMatching(/^2 [\w-]+\/side-0$/)));
    const [copy] = lines[0].split(" ").slice(1);
    await eventually(() => !existsSync(join(fleet.folder, "tmp", copy)));
  });
});

test("an async mapper calls an API through npm packages with a secret, within its limits and in input order", async () => {
  const [concurrency, records] = [4, 24];
  const held = [];
  let most = 0;
  // It answers only full batches, the latest call first.
  const server = createServer((request, response) => {
    most = Math.max(
      most,
      held.push(() => response.end(`${request.headers.authorization === "canary-token"} ${request.url}`)),
    );
    if (held.length === concurrency)
      setImmediate(() =>
        held
          .splice(0)
          .reverse()
          .map((answer) => answer()),
      );
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => server.close().closeAllConnections());
  const cwd = makeFolder({
    "package.json": "{}",
    "in/a.txt": numbers(records / 2),
    "in/b.txt": numbers(records / 2),
    "node_modules/client/package.json": '{ "name": "client", "main": "index.js" }',
    "node_modules/client/index.js": `const { get } = require("node:http"); const { text } = require("node:stream/consumers");
      exports.ask = (url, authorization) => new Promise((done) => get(url, { headers: { authorization }, agent: false }, done)).then(text);`,
    "node_modules/native/package.json": '{ "name": "native", "main": "index.js" }',
    "node_modules/native/index.js": 'exports.mark = require("node:fs").readFileSync(__dirname + "/mark.txt", "utf8");',
    "node_modules/native/mark.txt": "!",
    "enrich/job.ts":
      job(`input: from.text({ pack: false }), output: to.text(), map: { concurrency: ${concurrency}, maxTasks: 1 }, external: ["native"],
      params: z.object({ api: z.url() }), env: z.object({ API_TOKEN: z.string() })`),
    "enrich/mapper.ts": `import { ask } from "client";
      import { mark } from "native";
      export const map = async (_offset, id, ctx) => ctx.emit(null, (await ask(ctx.params.api + id, ctx.env.API_TOKEN)) + mark);`,
  });
  const args = [
    "run",
    "enrich",
    "-i",
    "in",
    "-o",
    "out",
    "--concurrency",
    "2",
    "--param",
    `api=http://127.0.0.1:${server.address().port}/`,
  ];
  expect(await millrace(args, { cwd, env: { API_TOKEN: "canary-token" } })).toMatchObject({ status: 0 });

  const part = numbers(records / 2).replace(/\d+/g, "true /$&!");
  expect(readOutput(join(cwd, "out"))).toEqual({ "part-m-00000": part, "part-m-00001": part });
  expect(most).toBe(concurrency);
  expect(existsSync(join(cwd, ".millrace/ended"))).toBe(true);
  expect(JSON.stringify(readOutput(join(cwd, ".millrace")))).not.toContain("canary-token");
});
