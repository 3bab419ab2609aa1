/** The file formats inside real runs. */
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { gzipSync } from "node:zlib";
import { expect, onTestFinished, test, vi } from "vitest";
import { to } from "../../dsl/index.js";
import { jobSource, makeJob } from "../support/project.js";
import { runJob } from "../support/run.js";
import { bytesOf, golden, goldenPath, HADOOP_IO, sampleText } from "./golden.js";
import { writeWith } from "./ports.js";

const PAIRS = "{ key: z.int(), value: z.string() }";
const copyOf = (input, output) =>
  makeJob({ "job.ts": jobSource(`input: ${input}, map: "identity", output: ${output}`) });
const copyPairs = copyOf(`from.sequenceFile(${PAIRS})`, `to.text(${PAIRS})`);

test("a Text that is not UTF-8 can be set aside, and the records after it are read", async () => {
  const output = to.sequenceFile({ as: "bytes", keyClass: `${HADOOP_IO}VIntWritable`, valueClass: `${HADOOP_IO}Text` });
  const records = [
    ["01", "0161"],
    ["02", "01ff"],
    ["03", "0163"],
  ].map((record) => record.map(bytesOf));
  const { lines, files } = await runJob(copyPairs, {
    files: { in: await writeWith(output, records) },
    maxBadRecords: 1,
  });
  expect(lines).toEqual(["1\ta", "3\tc"]);
  expect(JSON.parse(files["_rejected/part-m-00000.jsonl"])).toMatchObject({ raw: "2\t\ufffd" });
});

test("damage fails the run however many bad records are allowed", async () => {
  const input = goldenPath("seq/corrupt/block-default-cut-in-data.seq");
  await expect(runJob(copyPairs, { input, maxBadRecords: 1000 })).rejects.toThrow("cut-in-data.seq is cut short");
  const files = { "a.gz": gzipSync(sampleText(500_000)).subarray(0, -100) };
  const job = copyOf("from.text()", "to.nothing({ key: z.int(), value: z.string() })");
  await expect(runJob(job, { files, output: undefined, maxBadRecords: 1000 })).rejects.toThrow("a.gz is cut short");
});

test("a SequenceFile is read from a server that gives neither ranges nor a length", async () => {
  const { file, asText } = golden("seq/cases.json").find((each) => each.file === "files/block-lz4.seq");
  const server = createServer((_, response) => {
    response.write(readFileSync(goldenPath("seq", file)));
    response.end();
  }).listen(0, "127.0.0.1");
  onTestFinished(() => void server.close());
  onTestFinished(() => void vi.unstubAllEnvs());
  await once(server, "listening");
  vi.stubEnv("DATA", `http://127.0.0.1:${server.address().port}/data?token=1`);
  const { lines } = await runJob(copyPairs, { input: "env:DATA" });
  expect(lines).toEqual(asText.map((record) => record.join("\t")));
});
