/** Real Hadoop reads each kind of file that a job writes. zstd is left out: Hadoop needs its native library for it. */
import { execFile } from "node:child_process";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { beforeAll, expect, test } from "vitest";
import { to, w, writable } from "../../dsl/index.js";
import { run } from "../../runtime/api/exports/runtime.js";
import { bytesOf, fromJson, golden, HADOOP_IO, sampleText, shortNameOf } from "../hadoop/golden.js";
import { writeWith } from "../hadoop/ports.js";
import { jobSource, makeFolder, makeJob } from "../support/project.js";
import { installJdk } from "./support/install.js";

const ORACLE = fileURLToPath(new URL("../hadoop/oracle/hadoop-oracle", import.meta.url));
const CODECS = ["gzip", "deflate", "snappy", "lz4"];
const SPLIT_SIZE = "150000";

/** What Hadoop makes of each file, in the order given. */
async function hadoopReads(command, files) {
  const args = [command, "--split-size", SPLIT_SIZE, ...files];
  const { stdout } = await promisify(execFile)(ORACLE, args, { maxBuffer: 1 << 28 });
  const reads = [];
  for (const line of stdout.trimEnd().split("\n")) {
    const entry = JSON.parse(line);
    if (entry.file) reads.push({ records: [], usedSplits: new Set(), split: 0 });
    const read = reads.at(-1);
    if (entry.header) read.header = entry.header;
    if (entry.split) read.split = entry.split.start;
    if (!("key" in entry)) continue;
    read.records.push([entry.key, entry.value]);
    read.usedSplits.add(read.split);
  }
  return reads;
}

/** Every output gets every line, in a part of its own; and, from an input with no lines, an empty part. */
const OUTPUTS = [
  { format: "text" },
  { format: "sequenceFile" },
  ...CODECS.flatMap((compression) => [
    { format: "text", compression },
    { format: "sequenceFile", compression, compressionType: "block" },
    { format: "sequenceFile", compression, compressionType: "record" },
  ]),
].map((options) => ({ name: Object.values(options).join(""), options }));

const lines = sampleText(2_300_000).toString().replaceAll("reading", "词语 🐘 ".repeat(20)).split("\n").slice(0, 9000);
lines.push("", "long ".repeat(80_000));
const reads = {};

beforeAll(async () => {
  await installJdk();
  const outputs = OUTPUTS.map(({ name, options: { format, ...options } }) => {
    const key = format === "text" ? "z.null()" : "z.int()";
    return `${name}: to.${format}({ key: ${key}, value: z.string(), lazy: false, ...${JSON.stringify(options)} })`;
  });
  const emits = OUTPUTS.map(
    ({ name, options }) => `ctx.outputs.${name}.emit(${options.format === "text" ? "null" : "offset"}, line);`,
  );
  const job = makeJob({
    "job.ts": jobSource(
      `input: from.text({ splittable: false, pack: false }), output: to.nothing(), outputs: { ${outputs} }`,
    ),
    "mapper.ts": `export const map = (offset, line, ctx) => { ${emits.join("\n")} };`,
  });
  const folder = makeFolder({ "in/a": lines.join("\n"), "in/b": "" });
  const output = OUTPUTS.map(({ name }) => `${name}=${join(folder, name)}`);
  await run({ job, input: [join(folder, "in")], output, workDir: join(folder, "work") });
  for (const [format, command] of Object.entries({ text: "textcat", sequenceFile: "seqcat" })) {
    const names = OUTPUTS.filter(({ options }) => options.format === format).map(({ name }) => name);
    const files = names.flatMap((name) => {
      const parts = readdirSync(join(folder, name)).filter((part) => !part.startsWith("_"));
      return parts.sort().map((part) => join(folder, name, part));
    });
    const all = await hadoopReads(command, files);
    for (const name of names) reads[name] = all.filter((_, at) => files[at].startsWith(join(folder, name, "/")));
  }
});

test.each(OUTPUTS)("Hadoop reads $options, through splits and when empty", ({ name, options }) => {
  const [full, empty] = reads[name];
  expect(full.records.map(([, value]) => value)).toEqual(lines);
  expect(empty.records).toEqual([]);
  if (options.compressionType !== "block" && (options.format !== "text" || !options.compression)) {
    expect(full.usedSplits.size).toBeGreaterThan(1);
  }
  if (options.format === "text") return;
  expect(full.header.compression).toBe(options.compressionType?.toUpperCase() ?? "NONE");
  expect(full.records[1][0]).toBe(String(Buffer.byteLength(lines[0]) + 1));
});

test("Hadoop reads every standard Writable, maps, arrays, a class of the user's, metadata and raw bytes", async () => {
  const cases = [];
  const add = (declared, records, expected = records) => cases.push({ declared, records, expected });
  for (const [className, { input }] of Object.entries(golden("order.json"))) {
    const values = input.filter((json) => !/^(NaN|-?Infinity)$/.test(json));
    const schema = w[shortNameOf(className)];
    const pairs = values.map((json) => [json, json]);
    const records = pairs.map((pair) => pair.map((json) => fromJson(className, json)));
    add({ key: schema, value: schema }, records, pairs);
  }
  for (const compression of CODECS) {
    for (const compressionType of ["block", "record"]) {
      add({ key: w.null, value: w.null, compression, compressionType }, Array(3).fill([null, null]));
    }
  }
  const many = Array.from({ length: 20_000 }, (_, at) => [at, (at * 7919).toString(36).repeat(4)]);
  add({ key: w.int, value: w.text, compression: "snappy", metadata: { 作者: "me" } }, many);
  add({ key: w.int, value: writable("oracle.SeqFixtures$TextArray", w.array(w.text)) }, [[1, ["a", "词"]]]);
  const entry = { keyClass: `${HADOOP_IO}Text`, key: "a", valueClass: `${HADOOP_IO}DoubleWritable`, value: "0.5" };
  add({ key: w.int, value: w.map(w.text, w.double) }, [[1, new Map([["a", 0.5]])]], [[1, [entry]]]);
  const click = { user: w.int, url: w.text, agent: w.utf, time: w.vlong, scores: w.array(w.double) };
  add(
    { key: w.null, value: writable("oracle.Click", click) },
    [[null, { user: -7, url: "/词", agent: "é\0🐘", time: -(2n ** 60n), scores: [1, 2.5] }]],
    [[null, "-7 /词 é\0🐘 -1152921504606846976 [1.0, 2.5]"]],
  );
  const raw = { as: "bytes", keyClass: `${HADOOP_IO}IntWritable`, valueClass: `${HADOOP_IO}Text` };
  for (const mode of [{}, { compression: "lz4" }, { compression: "deflate", compressionType: "record" }]) {
    add({ ...raw, ...mode }, [[bytesOf("00000102"), bytesOf("026869")]], [[258, "hi"]]);
  }

  const files = {};
  for (const [at, { declared, records }] of cases.entries()) {
    files[at] = await writeWith(to.sequenceFile(declared), records, 1000);
  }
  const folder = makeFolder(files);
  const read = await hadoopReads(
    "seqcat",
    Object.keys(files).map((name) => join(folder, name)),
  );
  expect(read.map(({ records }) => records)).toEqual(cases.map(({ expected }) => expected));
  const blocks = read[cases.findIndex(({ records }) => records === many)];
  expect(blocks.header.metadata).toEqual({ 作者: "me" });
  expect(blocks.usedSplits.size).toBeGreaterThan(1);
});
