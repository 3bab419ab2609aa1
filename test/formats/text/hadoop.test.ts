import { readFileSync, statSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import * as z from "zod";
import { from, to } from "../../../dsl/index.js";
import { comparable, fileOf, golden, goldenPath, readFile, readSplits, upTo, write } from "./support.js";

const DELIMITER = "textinputformat.record.delimiter";
const SEPARATOR = "mapreduce.input.keyvaluelinerecordreader.key.value.separator";
const lineCases = golden("text/lines.json");
const isLimited = ({ file }) => file.includes("max-length");
const asOurs = (records) => records.map(([offset, line]) => (line.hex ? { badAt: offset } : [offset, line]));

describe.each(lineCases.filter((each) => !isLimited(each)))("$file", (each) => {
  const declared = from.text({ delimiter: each.config[DELIMITER] });
  const path = goldenPath(`text/${each.file}`);
  const sizes = upTo(statSync(path).size + 1);

  test("gives Hadoop's lines once at every split size and every buffer size", async () => {
    const settings = sizes.flatMap((size) => [{ splitSize: size, blockBytes: 1 + (size % 5) }, { blockBytes: size }]);
    for (const setting of settings) {
      expect(comparable(await readFile(declared, path, setting)), JSON.stringify(setting)).toEqual(
        asOurs(each.records),
      );
    }
  });

  test("gives each split the lines that Hadoop does", async () => {
    for (const { splitSize, splits } of each.reads) {
      if (each.hadoopBugSplitSizes.includes(splitSize)) continue;
      const ours = await readSplits(declared, path, { splitSize });
      expect(ours.map(({ start, length, records }) => [start, length, comparable(records)])).toEqual(
        splits.map(({ start, length, records }) => [start, length, asOurs(records)]),
      );
    }
  });
});

test.each(lineCases.filter(isLimited))("a line that Hadoop skips in $file is a bad record", async ({ file }) => {
  const path = goldenPath(`text/${file}`);
  const all = await readFile(from.text(), path);
  const expected = all.map(([offset, line]) => (Buffer.byteLength(line) > 7 ? { badAt: offset } : [offset, line]));
  for (const size of upTo(statSync(path).size)) {
    for (const setting of [{ splitSize: size }, { blockBytes: size }, { splitSize: size, blockBytes: 3 }]) {
      expect(comparable(await readFile(from.text({ maxLineBytes: 7 }), path, setting))).toEqual(expected);
    }
  }
});

test("key-value lines part at the first separator, as in Hadoop", async () => {
  for (const { file, config, records, splitSize, splits, hadoopBug } of golden("text/key-value.json")) {
    const separator = config[SEPARATOR];
    const ours = await readSplits(from.keyValue({ separator }), goldenPath(`text/${file}`), { splitSize });
    if (hadoopBug) {
      const parted = ours.flatMap((split) => split.records).filter(([, value]) => value !== "");
      expect(parted).toEqual([separator === "::" ? ["gofeu", "tt:ppj"] : ["pl", "jhps"]]);
    } else {
      expect(ours).toEqual(splits);
      expect(ours.flatMap((split) => split.records)).toEqual(records);
    }
  }
});

test("linesPerTask gives Hadoop's splits, but never a line twice", async () => {
  for (const { content, linesPerSplit, splits } of golden("splits.json").nline) {
    const repeatsFirst = linesPerSplit === 1 && content.startsWith("\n");
    if (repeatsFirst) splits[1].records.shift();
    const declared = from.text({ linesPerTask: linesPerSplit });
    expect(await readSplits(declared, fileOf(content))).toEqual(splits);
    const compressed = await readSplits(declared, fileOf(gzipSync(content), "data.gz"));
    expect(compressed.map((split) => split.records)).toEqual(splits.map((split) => split.records));
  }
});

test("bytes that are not UTF-8 can be read as latin1", async () => {
  const path = goldenPath("text/files/invalid-utf8.txt");
  const lines = await readFile(from.text({ encoding: "latin1" }), path);
  expect(lines.map(([, line]) => `${line}\n`).join("")).toBe(readFileSync(path, "latin1"));
});

describe("raw: true", () => {
  const { values, pairs } = golden("text-output.json");
  const same = (value) => value;
  const TYPES = {
    Text: [z.string(), same],
    IntWritable: [z.int32(), same],
    VIntWritable: [z.int32(), same],
    ShortWritable: [z.int32(), same],
    ByteWritable: [z.int32(), same],
    LongWritable: [z.int64(), BigInt],
    VLongWritable: [z.int64(), BigInt],
    FloatWritable: [z.float32(), (text) => Math.fround(Number(text))],
    DoubleWritable: [z.number(), Number],
    BooleanWritable: [z.boolean(), same],
    BytesWritable: [z.instanceof(Uint8Array), (hex) => new Uint8Array(Buffer.from(hex, "hex"))],
  };

  test.each(Object.keys(TYPES))("spells a %s as Hadoop does", async (name) => {
    const [schema, convert] = TYPES[name];
    const holdable = ({ value }) => schema.safeParse(convert(value)).success;
    const cases = values[`org.apache.hadoop.io.${name}`].filter((each) => !each.hadoopBug && holdable(each));
    const records = cases.map(({ value }) => [null, convert(value)]);
    const { text } = await write(to.text({ value: schema, raw: true }), records);
    expect(text).toBe(cases.map(({ output }) => output).join(""));
  });

  test("leaves out a null with its separator, whether the schema or only the record says null", async () => {
    for (const { key, value, separator, output } of pairs) {
      const exactly = (side) => (side === null ? z.null() : z.string());
      for (const schemaOf of [exactly, () => z.string().nullable()]) {
        const declared = to.text({ key: schemaOf(key), value: schemaOf(value), separator, raw: true });
        expect((await write(declared, [[key, value]])).text).toBe(output);
      }
    }
  });
});
