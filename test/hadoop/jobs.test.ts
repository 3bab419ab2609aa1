/** Each job in golden/jobs, written on the public API, must give Hadoop's files and record counters. */
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { from } from "../../dsl/index.js";
import { readFileHeader } from "../../runtime/formats/sequence-file/open.js";
import { listFiles } from "../../runtime/formats/shared/files/index.js";
import { jobSource } from "../support/project.js";
import { readOutput, runJob } from "../support/run.js";
import { golden, goldenPath } from "./golden.js";
import { readWith } from "./ports.js";

const WORDS = {
  "mapper.ts": `import { words } from "millrace";
    export const map = (_, line, ctx) => { for (const word of words(line)) ctx.emit(word, 1); };`,
  "reducer.ts": `import { sum } from "millrace";
    export const reduce = (word, counts, ctx) => ctx.emit(word, sum(counts));`,
};
const COUNTS = "key: z.string(), value: z.int32()";
const words = (output) => ({
  ...WORDS,
  "job.ts": jobSource(`input: from.text(), shuffle: { ${COUNTS} }, output: ${output}`),
});

const stations = (outputs, reduce) => ({
  "job.ts": jobSource(`input: from.text(), shuffle: { key: z.string(), value: z.string() }, ${outputs}`),
  "mapper.ts": `export const map = (_, line, ctx) => { const [station, content] = line.split(" "); ctx.emit(station, content); };`,
  "reducer.ts": `export const reduce = (station, contents, ctx) => { ${reduce} };`,
});
const toFile = (name) => `for (const content of contents) ctx.file(${name}).emit(null, content);`;

const JOBS = {
  "word-count": {
    files: {
      ...WORDS,
      "job.ts": jobSource(
        `input: from.text({ pack: false }), shuffle: { ${COUNTS}, combine: true }, output: to.text({ ${COUNTS} })`,
      ),
      "combiner.ts": `import { sum } from "millrace"; export const combine = (_, counts) => sum(counts);`,
    },
    options: { splitSize: 300 },
  },
  "word-count-gzip": { files: words(`to.text({ ${COUNTS}, separator: ",", compression: "gzip" })`) },
  "seq-output": { files: words(`to.sequenceFile({ ${COUNTS}, compression: "deflate" })`) },
  "null-output": { files: words(`to.nothing({ ${COUNTS} })`), options: { output: undefined } },
  "map-only": {
    files: {
      "job.ts": jobSource(
        `input: from.text({ pack: false }), output: to.text({ key: z.int(), lazy: false }), counters: ["kept", "dropped"]`,
      ),
      "mapper.ts": `export const map = (offset, line, ctx) => {
        const keep = Buffer.byteLength(line) >= 12;
        ctx.count(keep ? "kept" : "dropped");
        if (keep) ctx.emit(offset, line);
      };`,
    },
  },
  "seq-binary-copy": {
    files: {
      "job.ts": jobSource(`input: from.sequenceFile({ as: "bytes" }), map: "identity", output: to.sequenceFile({
        as: "bytes", keyClass: "org.apache.hadoop.io.IntWritable", valueClass: "org.apache.hadoop.io.LongWritable" })`),
    },
  },
  stations: { files: stations("output: to.text({ lazy: false })", toFile("station")) },
  "stations-lazy": { files: stations("output: to.text()", toFile("station")) },
  "stations-subdirs": { files: stations("output: to.text({ lazy: false })", toFile('station, "part"')) },
  "stations-named": {
    files: stations(
      `output: to.text(), outputs: {
        short: to.text({ key: z.string() }), long: to.sequenceFile({ key: z.string(), value: z.string() }) }`,
      `for (const content of contents) ctx.outputs[content.length < 5 ? "short" : "long"].emit(station, content);
      ctx.emit(null, station);`,
    ),
  },
  "secondary-sort": {
    files: {
      "job.ts": jobSource(`input: from.text(),
        shuffle: { key: z.object({ year: z.string(), temp: z.int() }), value: z.int(), groupBy: ["year"], order: { temp: "desc" } },
        output: to.text({ key: z.string(), value: z.tuple([z.string(), z.string()]) })`),
      "mapper.ts": `export const map = (_, line, ctx) => {
        const [year, temp] = line.split(" ");
        ctx.emit({ year, temp: Number(temp) }, Number(temp));
      };`,
      "reducer.ts": `export const reduce = (_, temps, ctx) => {
        const entries = [...temps.entries()];
        const spell = ([key]) => key.year + " " + key.temp;
        ctx.emit(spell(entries[0]), [entries.map(([, temp]) => temp).join(), spell(entries.at(-1))]);
      };`,
    },
  },
  join: {
    files: {
      "job.ts": jobSource(`inputs: {
          customers: from.keyValue({ key: z.int(), value: z.string() }),
          orders: from.sequenceFile({ key: z.int(), value: z.int64() }),
        },
        shuffle: { key: z.int(), value: z.union([z.string(), z.int64()]) },
        output: to.text({ key: z.int(), value: z.object({ name: z.string(), amount: z.int64() }) }),
        counters: ["orphans"]`),
      "mappers/customers.ts": "export const map = (id, name, ctx) => ctx.emit(id, name);",
      "mappers/orders.ts": "export const map = (id, amount, ctx) => ctx.emit(id, amount);",
      "reducer.ts": `export const reduce = (id, values, ctx) => {
        const all = [...values];
        const name = all.find((value) => typeof value === "string");
        for (const amount of all.filter((value) => typeof value === "bigint").sort((a, b) => (a < b ? -1 : 1))) {
          if (name === undefined) ctx.count("orphans");
          else ctx.emit(id, { name, amount });
        }
      };`,
    },
    options: {
      input: {
        customers: goldenPath("jobs/inputs/shop/customers.txt"),
        orders: goldenPath("jobs/inputs/shop/orders.seq"),
      },
    },
  },
};

/** Hadoop numbers a map-only job's parts from the largest input down, and Millrace in input order. */
function inputOrderOf(name, files) {
  if (name !== "map-only") return files;
  const sizes = ["a.txt", "b.txt", "c.txt", "empty.txt"].map(
    (input) => readFileSync(goldenPath("jobs/inputs/words", input)).length,
  );
  const rankOf = (size) => sizes.filter((other) => other > size).length;
  return Object.fromEntries(sizes.map((size, at) => [`part-m-0000${at}`, files[`part-m-0000${rankOf(size)}`]]));
}

/** Each file as it is, but compressed ones by their bytes and SequenceFiles by their headers and records. */
async function contentsOf(folder) {
  const files = readOutput(folder, "latin1");
  for (const [name, content] of Object.entries(files)) {
    const path = join(folder, name);
    if (name.endsWith(".gz")) files[name] = gunzipSync(readFileSync(path)).toString("latin1");
    if (!content.startsWith("SEQ\x06")) continue;
    const [file] = await listFiles({ paths: [path], exclude: [] });
    files[name] = [await readFileHeader(file), await readWith(from.sequenceFile({ as: "bytes" }), path)];
  }
  return files;
}

function recordCounters(name) {
  const { TaskCounter, MultipleOutputs = {}, lines, join } = golden("jobs", name, "counters.json");
  const records = Object.entries(TaskCounter).filter(([counter]) => /^(?!SPILLED).*_(RECORDS|GROUPS)$/.test(counter));
  const named = Object.entries(MultipleOutputs).map(([output, count]) => [`outputs.${output}`, count]);
  return { ...Object.fromEntries([...records, ...named]), ...lines, ...join };
}

test.each(Object.entries(JOBS))("%s gives Hadoop's files and counters", async (name, { files, options }) => {
  const { input, reducers, outputFiles } = golden("jobs", name, "job.json");
  const { output, summary } = await runJob(files, {
    input: goldenPath("jobs", name, input),
    reducers: reducers || undefined,
    ...options,
  });
  expect(await contentsOf(output)).toEqual(inputOrderOf(name, await contentsOf(goldenPath("jobs", name, "output"))));
  expect(existsSync(join(output, "_SUCCESS"))).toBe(outputFiles.includes("_SUCCESS"));
  const expected = recordCounters(name);
  const counted = Object.keys(expected).map((counter) => [counter, summary.counters[counter] ?? 0]);
  expect(Object.fromEntries(counted)).toEqual(expected);
});

test("a combiner that changes the value's type fails the job, as in Hadoop", async () => {
  const files = {
    ...JOBS["word-count"].files,
    "combiner.ts": "export const combine = (_, counts) => String(counts[0]);",
  };
  await expect(runJob(files, { input: goldenPath("jobs/inputs/words") })).rejects.toThrow(/expected .*integer/);
});
