import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { expect, test } from "vitest";
import * as z from "zod";
import { input } from "../../../runtime/formats/json/index.js";
import { jobSource, makeFolder } from "../../support/project.js";
import { runJob } from "../../support/run.js";
import { sample } from "./records.js";
import { fileOf, read } from "./support.js";

const value = z.object({ id: z.int(), s: z.string().nullable() });
const records = [
  { id: 1, s: 'a"]}\\' },
  { id: 2, s: "zoë\n" },
  { id: 30, s: null },
];
const indented = (data) => JSON.stringify(data, null, 2);

test.each(
  Object.entries({
    "an array": JSON.stringify(records),
    "an indented array": `${indented(records)}\n`.replaceAll("\n", "\r\n"),
    "arrays end to end": `\ufeff${indented(records.slice(0, 1))}\ufeff[]${indented(records.slice(1))}`,
    "indented values": records.map(indented).join("\n"),
    "joined values": records.map((record) => JSON.stringify(record)).join(""),
    "UTF-16": Buffer.from(`\ufeff${indented(records)}`, "utf16le"),
  }),
)("a file of %s gives the same records, wherever its blocks end", async (_, content) => {
  const path = fileOf(content);
  const { pairs } = await read(input, path, { value });
  expect(pairs.map(([, record]) => record)).toEqual(records);
  expect(pairs.map(([offset]) => Buffer.from(content)[offset])).toEqual(Array(3).fill(0x7b));
  for (let blockBytes = 4; blockBytes < 60; blockBytes += 2) {
    expect((await read(input, path, { value, blockBytes })).pairs).toEqual(pairs);
  }
});

test("any array gives the items that JSON.parse does", async () => {
  const schema = z.unknown();
  const cases = fc.tuple(fc.array(fc.jsonValue({ maxDepth: 2 })), fc.nat(2), fc.integer({ min: 4, max: 40 }));
  for (const [items, indent, blockBytes] of sample(cases, 150)) {
    const text = JSON.stringify(items, null, indent);
    expect(await read(input, fileOf(text), { value: schema, blockBytes })).toMatchObject({
      values: JSON.parse(text),
      bad: [],
    });
  }
});

test("an item that is broken or does not fit is one bad record", async () => {
  const text = '[{"id":1,"s":"a"},\n{"id":2,\n"s":oops},12x,{"id":"3"},[4],{"id":5,"s":"b"}]';
  const { values, bad } = await read(input, fileOf(text), { value });
  expect(values.map(({ id }) => id)).toEqual([1, 5]);
  expect(bad.map(({ raw }) => raw)).toEqual(['{"id":2,\n"s":oops}', "12x", '{"id":"3"}', "[4]"]);
});

test.each([
  ['[{"id":1},{"id":2}', /offset 18: its array is never closed/],
  ['[{"id":1},{"id":2', /offset 10: the value there is never closed/],
  ['{"id":1 {"id":2}{"id":3}', /offset 0: the value there is never closed/],
  ['[{"id":[1},{"id":2},{"id":3]}]', /offset 1: .*closes another kind of bracket/],
  ['[{"id":1}{"id":2}]', /offset 9: .*no ","/],
  ['[{"id":1},]', /offset 10: it has "]" where a value belongs/],
  ['[{"id":1,"s":"a},\n{"id":2}]', /offset 13: the string there is not closed/],
  [`[{"id":1,"s":"${"a".repeat(200)}"}]`, /offset 1 that is longer than 100 bytes.*maxRecordBytes/],
])("a fault that could hide records fails the task: %s", async (text, message) => {
  const declared = { value: value.pick({ id: true }), maxRecordBytes: 100 };
  await expect(read(input, fileOf(text), declared)).rejects.toThrow(message);
});

test("a job reads compressed arrays in partition folders, and names the line of a bad record", async () => {
  const row = "z.object({ id: z.int(), day: z.int() })";
  const members = `input: from.json({ key: z.null(), value: ${row} }), output: to.jsonl({ value: ${row} }), map: "identity"`;
  const job = { "job.ts": jobSource(members) };
  const { lines } = await runJob(job, {
    input: makeFolder({ "day=5/a.json.gz": gzipSync('[{"id":1}]'), "day=6/empty": "" }),
  });
  expect(lines).toEqual(['{"id":1,"day":5}']);
  await expect(runJob(job, { files: { "a.json": '[\n  {"id":1,"day":5},\n  {"id":2}\n]' } })).rejects.toThrow(
    /a\.json.*\b3\b/,
  );
});
