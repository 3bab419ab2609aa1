/** Runs to look at, and requests with headers that `fetch` would not send. */
import { once } from "node:events";
import { mkdirSync, readFileSync } from "node:fs";
import { type IncomingMessage, request } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { jobSource, writeFiles } from "../support/project.js";

export const TOKEN = "0123456789abcdef";

export const MARKUP = {
  key: "<img src=x onerror=window.injected=1>",
  log: "<script>window.injected=2</script><b>bold</b>",
  record: "</pre><svg onload=window.injected=3>",
  error: "<iframe srcdoc=x></iframe>",
};

export const THROWING_LINE = '  if (line.startsWith("throw ")) throw new Error(JSON.parse(line.slice(6)));';

/** Counts lines. Those that start with `log`, `reject` or `throw` do that. */
export const JOB = {
  "job.ts": jobSource(`input: from.text({ pack: false }), counters: ["lines"],
    map: { speculate: false }, reduce: { speculate: false },
    shuffle: { key: z.string(), value: z.int() }, output: to.text({ key: z.string(), value: z.int() })`),
  "mapper.ts": `export const map = (_offset: number, line: string, ctx) => {
  if (line.startsWith("log ")) console.log(line.slice(4));
  if (line.startsWith("reject ")) return ctx.reject("not wanted: " + line.slice(7, 60));
${THROWING_LINE}
  ctx.count("lines");
  ctx.emit(line, 1);
};`,
  "reducer.ts": `import { sum } from "millrace";
export const reduce = (line, counts, ctx) => { ctx.emit(line, sum(counts)); };`,
};

export const FIRST_STEP = "<b>count</b> & more?";

/** `JOB`, and then six steps that copy its output. */
export const PIPELINE = {
  ...Object.fromEntries(Object.entries(JOB).map(([name, source]) => [`count/${name}`, source])),
  "copy/job.ts": jobSource(`input: from.keyValue({ key: z.string(), value: z.int() }),
    output: to.text({ key: z.string(), value: z.int() })`),
  "copy/mapper.ts": "export const map = (line, count, ctx) => { ctx.emit(line, count); };",
  "pipeline.ts": `import { definePipeline } from "millrace";
import copy from "./copy/job.js";
import count from "./count/job.js";
export default definePipeline({ name: "chain", async run(p) {
  let last = await p.step(${JSON.stringify(FIRST_STEP)}, count, { input: p.input });
  for (let round = 1; round <= 6; round++) last = await p.step("copy-" + round, copy, { input: last.output });
  return last;
} });`,
};

/** Two maps, and 33 good lines. */
export const INPUT = {
  "a.txt": `${`${MARKUP.key}\n`.repeat(30)}log ${MARKUP.log}\n`,
  "b.txt": `plain\nreject ${MARKUP.record}\nlog second\n`,
};

/** A join on line 8, and an aggregate whose field has markup for a name. */
export const FLOW = {
  "flow.ts": `import { defineFlow, from, to } from "millrace";
import * as z from "zod";
export default defineFlow({
  name: "sales",
  inputs: { sales: from.csv({ value: z.object({ shop: z.int(), price: z.int() }) }),
    shops: from.csv({ value: z.object({ shop: z.int(), country: z.string() }) }) },
  build: ({ sales, shops }) => sales
    .join(shops, { on: { shop: "shop" } })
    .extend(${JSON.stringify(MARKUP.key)}, z.string(), ({ country }) => country)
    .groupBy(${JSON.stringify(MARKUP.key)})
    .aggregate((a) => ({ total: a.sum("price") }))
    .write(to.csv()),
});`,
};

const csv = (header: string, length: number, row: (index: number) => unknown[]): string =>
  `${[header, ...Array.from({ length }, (_, index) => row(index))].join("\n")}\n`;

/** Shop 0 has three quarters of the sales, and half of the others are of no known shop. */
export const FLOW_INPUT = {
  "sales.csv": csv("shop,price", 20_000, (index) => [index % 4 > 0 ? 0 : (index / 4) % 100, index]),
  "shops.csv": csv("shop,country", 50, (index) => [index, index === 0 ? "NO" : "SE"]),
};

export function throwing(message: string): Record<string, string> {
  return { "a.txt": `fine\nthrow ${JSON.stringify(message)}\n` };
}

/** Stores the record of an ended run again, once for each set of changes to its report. */
export function copyEndedRun(from: { workDir: string; runId: string }, workDir: string, changes: { runId: string }[]) {
  const ended = JSON.parse(readFileSync(join(from.workDir, "ended", `${from.runId}.json`), "utf8"));
  mkdirSync(workDir, { recursive: true });
  const copy = (change: object): string =>
    JSON.stringify({ ...ended, report: { ...ended.report, workDir, ...change } });
  writeFiles(workDir, Object.fromEntries(changes.map((change) => [`ended/${change.runId}.json`, copy(change)])));
}

/** `path` is sent as it is written. */
export async function ask(url: string, path: string, headers: Record<string, string> = {}, method = "GET") {
  const sent = request(url, { path, method, headers, agent: false }).end();
  const [response]: IncomingMessage[] = await once(sent, "response");
  const body = await text(response);
  const json = response.headers["content-type"]?.includes("json") ? JSON.parse(body) : undefined;
  return { status: response.statusCode, headers: response.headers, body, json };
}
