// Jobs that the five workloads leave out. Each is timed beside a plain neighbour on as many bytes of input.
import { gzipSync } from "node:zlib";

const job = (members) => `import { defineJob, from, to } from "millrace";
import * as z from "zod";
export default defineJob({ name: "bench", ${members} });`;

const SUM = 'import { sum } from "millrace"; export const combine = (_, counts) => sum(counts);';
const SUM_REDUCER =
  'import { sum } from "millrace"; export const reduce = (key, counts, ctx) => ctx.emit(key, sum(counts));';

const counting = (mapper, { input = "from.text()", key = "z.string()", more = "" } = {}) => ({
  "job.ts": job(`input: ${input}, shuffle: { key: ${key}, value: z.int(), combine: true },
    output: to.text({ key: ${key}, value: z.int() }), ${more}`),
  "mapper.ts": `import { words } from "millrace"; export const map = ${mapper};`,
  "combiner.ts": SUM,
  "reducer.ts": SUM_REDUCER,
});

const sorting = (key) => ({
  "job.ts": job(`input: from.keyValue({ key: ${key}, value: z.string() }), map: "identity", reduce: "identity",
    shuffle: { key: ${key}, value: z.string(), partition: "range" }, output: to.text({ key: ${key}, value: z.string() })`),
});

/** A number from 0 to 1 that depends only on `n`. */
function noise(n) {
  const mixed = Math.imul(n ^ (n >>> 16), 0x21f0aaad);
  return (Math.imul(mixed ^ (mixed >>> 15), 0x735a2d97) >>> 0) / 2 ** 32;
}
const whole = (n, below) => Math.floor(noise(n) * below);
const keyed = (keyOf) => (n) => `${keyOf(n)}\t`.padEnd(99, "abcdefghij");
const chinese = (rank) => String.fromCharCode(0x4e00 + (rank % 3000), 0x4e00 + Math.floor(rank / 3000));
const WORD_COUNT = "(_, line, ctx) => { for (const word of words(line)) ctx.emit(word, 1); }";
const STATIONS = "from.csv({ value: z.object({ station: z.string(), celsius: z.number() }) })";
const BY_STATION = "(_, row, ctx) => ctx.emit(row.station, 1)";
const sort = { job: "sort", data: "sort" };
const wordCount = { job: "word-count", data: "word-count" };

/** `data` is a workload's name, or `{ line(n), header?, name?, encode? }`. `beside` is the neighbour. */
export const CASES = {
  "Chinese text": {
    job: "word-count",
    data: {
      line: (n) => Array.from({ length: 11 }, (_, at) => chinese(Math.floor(500_000 ** noise(11 * n + at)))).join(" "),
    },
    beside: wordCount,
  },
  "quoted CSV": {
    job: counting(BY_STATION, { input: STATIONS }),
    data: { header: '"station","celsius"', line: (n) => `"station, ${whole(n, 9999)}","${whole(~n, 999) / 10}"` },
    beside: {
      job: counting(BY_STATION, { input: STATIONS }),
      data: { header: "station,celsius", line: (n) => `station:::::${whole(n, 9999)},${whole(~n, 999) / 10}` },
    },
  },
  "100-column CSV": {
    job: counting(BY_STATION, { input: STATIONS }),
    data: {
      header: `${Array.from({ length: 98 }, (_, at) => `c${at}`)},station,celsius`,
      line: (n) => Array.from({ length: 100 }, (_, at) => whole(100 * n + at, 9999)).join(),
    },
    beside: { job: "station-stats", data: "station-stats" },
  },
  "nested JSON": {
    job: counting("(_, { user, items }, ctx) => ctx.emit(user.name, items.length)", {
      input:
        "from.jsonl({ value: z.object({ user: z.object({ name: z.string() }), items: z.array(z.object({ sku: z.string(), cents: z.int() })) }) })",
    }),
    data: {
      line: (n) =>
        JSON.stringify({
          user: { name: `u${whole(n, 1e5)}` },
          items: [n, ~n].map((at) => ({ sku: `s${whole(at, 999)}`, cents: whole(at, 1e4) })),
        }),
    },
    beside: { job: "visits", data: "visits" },
  },
  "bigint keys": {
    job: sorting("z.int64()"),
    data: { line: keyed((n) => BigInt(whole(n, 2 ** 31)) * 2n ** 32n + BigInt(n)) },
    beside: sort,
  },
  "date keys": {
    job: sorting("z.date()"),
    data: { line: keyed((n) => new Date(whole(n, 2e12)).toISOString()) },
    beside: sort,
  },
  "float keys": { job: sorting("z.number()"), data: { line: keyed((n) => noise(n) * 1e6) }, beside: sort },
  "composite keys": {
    job: sorting("z.object({ city: z.string(), day: z.int(), id: z.int() })"),
    data: { line: keyed((n) => `city${whole(n, 50)}\t${whole(~n, 365)}\t${n}`) },
    beside: sort,
  },
  "long keys with a common prefix": {
    job: "sort",
    data: { line: keyed((n) => `https://example.com/catalogue/2027/products/by-identifier/view?id=${whole(n, 1e9)}`) },
    beside: sort,
  },
  "sorted input": { job: "sort", data: { line: keyed((n) => String(n).padStart(10, "0")) }, beside: sort },
  "one hot key": { job: "sort", data: { line: keyed((n) => (n % 10 ? "hot" : whole(n, 1e9))) }, beside: sort },
  "1 reducer": { ...sort, flags: ["--reducers", "1"], beside: sort },
  "1000 reducers": { ...sort, flags: ["--reducers", "1000"], beside: sort },
  "distinct keys under a combiner": {
    job: "word-count",
    data: {
      line: (n) =>
        Array.from({ length: 10 }, (_, at) =>
          String(whole(10 * n + at, 2 ** 32))
            .padStart(9, "0")
            .slice(-9),
        ).join(" "),
    },
    get beside() {
      const plain = counting(WORD_COUNT);
      return { job: { ...plain, "job.ts": plain["job.ts"].replace("combine: true", "") }, data: this.data };
    },
  },
  "composite keys under a combiner": {
    job: counting(
      "(_, line, ctx) => { for (const word of words(line)) ctx.emit({ word, odd: line.length % 2 === 1 }, 1); }",
      {
        key: "z.object({ word: z.string(), odd: z.boolean() })",
      },
    ),
    data: "word-count",
    beside: wordCount,
  },
  "4000 named files": {
    job: "stations",
    data: { line: (n) => `s${whole(n, 4000)} `.padEnd(99, "abcdefghij") },
    beside: sort,
  },
  "split and regular expressions": {
    job: counting(
      "(_, line, ctx) => { for (const word of line.toLowerCase().split(/\\s+/)) if (/^\\S/.test(word)) ctx.emit(word, 1); }",
    ),
    data: "word-count",
    beside: wordCount,
  },
  "async mapper": { job: counting(`async ${WORD_COUNT}`), data: "word-count", beside: wordCount },
  "async mapper, concurrency 16": {
    job: counting(`async ${WORD_COUNT}`, { more: "map: { concurrency: 16 }" }),
    data: "word-count",
    beside: wordCount,
  },
  "--max-bad-records": { ...wordCount, flags: ["--max-bad-records", "10"], beside: wordCount },
  "one gzip file": {
    job: "sort",
    data: { name: "data.tsv.gz", encode: (text) => gzipSync(text, { level: 1 }), line: keyed((n) => whole(n, 1e9)) },
    beside: sort,
  },
};

const step = `import { defineJob, from, to } from "millrace";
import * as z from "zod";
const pair = { key: z.string(), value: z.string() };
export default defineJob({ name: "step", input: from.keyValue(pair), map: "identity", shuffle: pair, reduce: "identity", output: to.text(pair) });`;

export const STEP_JOB = { "job.ts": step };

export const pipelineOf = (steps) => ({
  "step/job.ts": step,
  "pipeline.ts": `import { definePipeline } from "millrace";
    import step from "./step/job.js";
    export default definePipeline({ name: "steps", async run(p) {
      let last = await p.step("step-0", step, { input: p.input });
      for (let n = 1; n < ${steps}; n++) last = await p.step("step-" + n, step, { input: last.output });
      return last;
    } });`,
});
