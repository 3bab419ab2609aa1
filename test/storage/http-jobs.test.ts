import { resolve } from "node:path";
import { gzipSync } from "node:zlib";
import { afterAll, expect, test } from "vitest";
import { jobSource, makeFolder, makeJob } from "../support/project.js";
import { millrace, readOutput, runJob } from "../support/run.js";
import { startWebServer } from "./web-server.js";

const WORD_COUNT = resolve("jobs/word-count");
const server = await startWebServer();
const text = Buffer.from("red green\nred\n".repeat(30_000));
server.files.set("words.txt", text).set("words.txt.gz", gzipSync(text));
afterAll(() => server.stop());

test.each([
  ["ranges/words.txt?page=*", 4],
  ["chunked/words.txt", 1],
  ["ranges,gzip/words.txt", 1],
  ["ranges,claims-gzip/words.txt.gz?x=1", 1],
])("a job reads %s in %i tasks", async (path, tasks) => {
  const input = `http://127.0.0.1:${server.port}/${path}`;
  const { lines, summary } = await runJob(WORD_COUNT, { input, reducers: 1, splitSize: text.length / 4 });
  expect(lines).toEqual(["green\t30000", "red\t60000"]);
  expect(summary.stages.find(({ name }) => name === "map")?.tasks).toBe(tasks);
});

test.each(["literally", "by env:NAME"])("a URL given %s leaves its secrets in no file or message", async (how) => {
  const url = `http://ann:canary%20p%40ss@127.0.0.1:${server.port}/private,ranges/words.txt?X-Amz-Signature=canary`;
  const job = makeJob({
    "job.ts": jobSource("input: from.text(), output: to.text({ key: z.null(), value: z.string() })"),
    "mapper.ts": 'export const map = (_offset, _line, ctx) => { throw new Error("read " + ctx.source.path); };',
  });
  const cwd = makeFolder();
  const args = ["--input", how === "literally" ? url : "env:WORDS", "--output", "out", "--work-dir", "work"];
  const { stdout, stderr } = await millrace(["run", job, ...args, "--json"], { cwd, env: { WORDS: url } });
  expect(stderr).toContain("read env:");
  expect(JSON.stringify([stdout, stderr, readOutput(cwd)])).not.toContain("canary");
});
