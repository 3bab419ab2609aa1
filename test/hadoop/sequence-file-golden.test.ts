import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import * as z from "zod";
import { from, to, w, writable } from "../../dsl/index.js";
import { javaDouble, javaFloat } from "../../runtime/formats/sequence-file/java-text.js";
import { makeFolder } from "../support/project.js";
import { bytesOf, fromJson, golden, goldenPath, HADOOP_IO, shortNameOf } from "./golden.js";
import { readerOf, readWith, writeWith } from "./ports.js";

const asText = await readerOf(from.sequenceFile({ as: "text" }));
const asBytes = await readerOf(from.sequenceFile({ as: "bytes" }));
/** Java before 19 prints more digits than these need. */
const SHORTEST = { "1.10000005E10": "1.1E10", "1.9999999999999998E23": "2.0E23" };
const shortest = (text) => SHORTEST[text] ?? text;

function schemaOf(className) {
  if (className.endsWith("TextArray")) return writable(className, w.array(w.text));
  if (className.endsWith("MapWritable"))
    return w.map(z.union([z.string(), z.int()]), z.union([z.int32(), z.int64(), z.number()]));
  return w[shortNameOf(className)];
}

describe.each(golden("seq/cases.json"))("$file", ({ file, header, records, reads, ...expected }) => {
  const path = goldenPath("seq", file);
  const { keyClass, valueClass } = header;
  const schemas = { key: schemaOf(keyClass), value: schemaOf(valueClass) };
  const typed = records.map(([key, value]) => [fromJson(keyClass, key), fromJson(valueClass, value)]);
  const serialized = expected.asBinary.map((record) => record.map(bytesOf));
  // Hadoop's AsBinary gives no bytes for this file's first value, which its other readers give as "hadoop of".
  if (file.endsWith("record-bzip2.seq")) serialized[0][1] = Uint8Array.of(9, ...Buffer.from(records[0][1]));
  const finite = typed.flat().every((value) => typeof value !== "number" || Number.isFinite(value));

  test("reads as Hadoop's records", async () => {
    const reading = readWith(from.sequenceFile(schemas), path);
    if (finite) expect(await reading).toEqual(typed);
    else await expect(reading).rejects.toThrow("expected a finite number");
  });

  test("reads as Hadoop's text", async () => {
    if (!valueClass.startsWith(HADOOP_IO)) await expect(asText.read(path)).rejects.toThrow("only Java can give");
    else expect(await asText.read(path)).toEqual(expected.asText.map((record) => record.map(shortest)));
  });

  test("reads as Hadoop's bytes, each record in Hadoop's split", async () => {
    expect(await asBytes.read(path)).toEqual(serialized);
    const [whole] = await asBytes.plan(path);
    for (const [start, length, count] of reads.flatMap((read) => read.splits)) {
      expect(await asBytes.readSplit({ ...whole, start, length })).toHaveLength(count);
    }
  });

  test.skipIf(valueClass.endsWith("MapWritable"))("its records are written as Hadoop's bytes", async () => {
    const kept = (_, index) => typed[index].every((value) => typeof value !== "number" || Number.isFinite(value));
    const bytes = await writeWith(to.sequenceFile({ ...schemas, metadata: header.metadata }), typed.filter(kept));
    expect(await asBytes.read(makeFolder({ part: bytes }))).toEqual(serialized.filter(kept));
    if (header.compression !== "NONE") return;
    const beforeMarker = header.headerLength - 16;
    expect(bytes.subarray(0, beforeMarker)).toEqual(readFileSync(path).subarray(0, beforeMarker));
  });
});

test.each(["none", "record-default", "block-snappy"])("every split size reads each record of %s once", async (name) => {
  const path = goldenPath(`seq/files/${name}.seq`);
  const all = await asText.read(path);
  const size = readFileSync(path).length;
  const [whole] = await asText.plan(path);
  expect(await asText.read(path, 1)).toEqual(all);
  for (let cut = 1; cut < size; cut++) {
    const first = await asText.readSplit({ ...whole, length: cut });
    const second = await asText.readSplit({ ...whole, start: cut, length: size - cut });
    expect(String([...first, ...second])).toBe(String(all));
  }
});

test.each(golden("seq/corrupt.json"))("$file is an error that names it, through splits too", async ({ file }) => {
  for (const splitSize of [Infinity, 1, 100, 333]) {
    await expect(asText.read(goldenPath("seq", file), splitSize)).rejects.toThrow(file);
  }
});

test.each(golden("splits.json").sequenceFile)("splits of at most $maxSize bytes are Hadoop's", async (expected) => {
  const head = readFileSync(goldenPath("seq/files/empty-none.seq"));
  const files = Object.entries(expected.files).map(([name, size]) => [name, Buffer.concat([head], size)]);
  const folder = makeFolder(Object.fromEntries(files));
  const splits = await asBytes.plan(folder, { minSplitBytes: expected.minSize, maxSplitBytes: expected.maxSize });
  expect(splits.map(({ path, start, length }) => [path, start, length])).toEqual(
    expected.splits.map(([name, start, length]) => [join(folder, name), start, length]),
  );
});

test("floats and doubles are spelled as Java spells them", () => {
  const { values } = golden("text-output.json");
  for (const [name, spell] of [
    ["FloatWritable", javaFloat],
    ["DoubleWritable", javaDouble],
  ]) {
    for (const { value } of values[HADOOP_IO + name]) expect(spell(fromJson(name, value))).toBe(shortest(value));
  }
});
