import fc from "fast-check";
import { describe, expect, test } from "vitest";
import * as z from "zod";
import { from, to, w, writable } from "../../dsl/index.js";
import { declarationSource, draftInput } from "../../runtime/formats/infer/draft-input.js";
import { makeFolder } from "../support/project.js";
import { bytesOf, goldenPath, HADOOP_IO, sampleText } from "./golden.js";
import { readerOf, readWith, writeWith } from "./ports.js";

const seq = (name) => goldenPath(`seq/files/${name}.seq`);
const folderWith = (bytes) => makeFolder({ "part-r-00000": bytes });
const roundTrip = async (schemas, records) =>
  readWith(from.sequenceFile(schemas), folderWith(await writeWith(to.sequenceFile(schemas), records)));

const PAIRS = { key: z.int(), value: z.string() };
const MODES = [
  {},
  ...["gzip", "deflate", "zstd", "snappy", "lz4"].flatMap((compression) => [
    { compression },
    { compression, compressionType: "record" },
  ]),
];

describe.each(MODES)("written with %j", (mode) => {
  const text = sampleText(2_500_000).toString();
  const records = Array.from({ length: 600 }, (_, at) => [at, text.slice(at * 4000, at * 4000 + (at % 9) * 1000)]);
  records.push([-1, text]);
  const output = to.sequenceFile({ ...PAIRS, ...mode });

  test("records of any size read back, through splits too, and the bytes repeat", async () => {
    const bytes = await writeWith(output, records, 400);
    expect(bytes.equals(await writeWith(output, records, 400))).toBe(true);
    const reader = await readerOf(from.sequenceFile(PAIRS));
    expect(await reader.read(folderWith(bytes), 70_001)).toEqual(records);
  });

  test("a file with no records reads as none", async () => {
    expect(await readWith(from.sequenceFile(PAIRS), folderWith(await writeWith(output, [])))).toEqual([]);
  });

  test("a cut anywhere in a record is an error", async () => {
    const header = (await writeWith(output, [])).length;
    const bytes = await writeWith(output, [[1, "one"]]);
    const reader = await readerOf(from.sequenceFile(PAIRS));
    for (let length = header + 1; length < bytes.length; length++) {
      await expect(reader.read(folderWith(bytes.subarray(0, length)))).rejects.toThrow("part-r-00000 is cut short");
    }
  });
});

test("a custom Writable reads back, whatever its fields hold", async () => {
  const point = writable("com.acme.Point", { x: w.short, y: w.byte });
  const value = writable("com.acme.All", {
    text: w.text,
    utf: w.utf,
    vint: w.vint,
    vlong: w.vlong,
    long: w.long,
    safe: z.int(),
    when: z.date(),
    nothing: w.null,
    points: w.array(point),
    byName: w.map(w.text, point),
    byNumber: w.map(w.long, w.double),
    counts: z.record(z.string(), w.int),
    pair: z.tuple([w.boolean, w.bytes]),
    tags: z.set(z.enum(["a", "b"])),
  });
  const long = fc.oneof(
    fc.bigInt(-(2n ** 63n), 2n ** 63n - 1n),
    fc.bigInt(-300n, 300n),
    fc.maxSafeInteger().map(BigInt),
  );
  const text = fc.string({ unit: "binary", maxLength: 80, size: "max" });
  const anyPoint = fc.record({ x: fc.integer({ min: -32768, max: 32767 }), y: fc.integer({ min: -128, max: 127 }) });
  const mapOf = (key, item) => fc.array(fc.tuple(key, item)).map((entries) => new Map(entries));
  const values = fc.record({
    text,
    utf: text.map((part) => `${part}\0\ud800`),
    vint: fc.integer(),
    vlong: long,
    long,
    safe: fc.maxSafeInteger(),
    when: fc.date({ noInvalidDate: true }),
    nothing: fc.constant(null),
    points: fc.array(anyPoint),
    byName: mapOf(text, anyPoint),
    byNumber: mapOf(long, fc.double({ noNaN: true, noDefaultInfinity: true })),
    counts: fc.dictionary(fc.stringMatching(/^[a-z]*$/), fc.integer()),
    pair: fc.tuple(fc.boolean(), fc.uint8Array()),
    tags: fc.subarray(["a", "b"]).map((tags) => new Set(tags)),
  });
  const records = fc.sample(fc.tuple(anyPoint, values), { seed: 1, numRuns: 300 });
  expect(await roundTrip({ key: point, value }, records)).toEqual(records);
});

test("a refined or transformed w schema keeps its class", async () => {
  const input = from.sequenceFile({ key: w.vint.min(-(2 ** 31)), value: w.vint.transform(String) });
  expect((await readWith(input, seq("type-vint")))[0]).toEqual([0, "-199859"]);
});

test("z.int() reads any class of integer, and refuses a long that it would round", async () => {
  const input = from.sequenceFile({ key: z.int(), value: z.int() });
  expect((await readWith(input, seq("type-short")))[0]).toEqual([0, -26398]);
  await expect(readWith(input, seq("type-long"))).rejects.toThrow("Declare it as z.int64()");
});

test.each([
  [{ key: z.string(), value: z.string() }, /keys of class .*IntWritable.*stands for .*io\.Text.*z\.int32\(\)/],
  [{ key: w.long, value: w.text }, /keys of class .*IntWritable.*stands for .*LongWritable/],
  [{ key: w.int, value: writable("a.B", { c: w.text }) }, /values of class .*Text.*stands for a\.B/],
  [{ key: w.int, value: z.object({ c: z.string() }) }, /values of class .*Text.*no Writable class/],
])(
  "a header that disagrees with the schema is an error at submit that names both, case %#",
  async (schemas, message) => {
    await expect((await readerOf(from.sequenceFile(schemas))).plan(seq("none"))).rejects.toThrow(message);
  },
);

test("fields that are not the class's are an error, not wrong values", async () => {
  const written = { key: w.null, value: writable("a.B", { c: w.int, d: w.int }) };
  const folder = folderWith(await writeWith(to.sequenceFile(written), [[null, { c: 1, d: 2 }]]));
  for (const fields of [{ c: w.int }, { c: w.int, d: w.long }]) {
    const input = from.sequenceFile({ key: w.null, value: writable("a.B", fields) });
    await expect(readWith(input, folder)).rejects.toThrow("the fields given for a.B");
  }
});

test.each([
  [{ value: z.object({ a: z.int() }) }, 'writable("com.example.Name"'],
  [{ value: writable("a.B", { c: w.int.optional() }) }, "cannot hold value.c"],
  [{ value: z.map(z.string(), z.array(z.int())) }, "map entry's schema has none"],
  [{ value: w.int, compressionType: "record" }, "needs a codec"],
  [{ as: "bytes", key: w.bytes }, "give keyClass"],
])("an output that cannot be written is refused at submit, case %#", async (declared, message) => {
  await expect(writeWith(to.sequenceFile({ key: w.null, ...declared }), [])).rejects.toThrow(message);
});

test.each([
  [w.text, "\ud800", "surrogate"],
  [z.bigint(), 2n ** 63n, "does not fit"],
  [w.short, 40_000, "32767"],
  [writable("a.B", w.utf), "x".repeat(70_000), "at most 65535"],
])("a value that its class cannot hold is refused, case %#", async (schema, value, message) => {
  await expect(roundTrip({ key: w.null, value: schema }, [[null, value]])).rejects.toThrow(message);
});

test("raw bytes must be an instance of their standard class, and a Text that is not UTF-8 passes only as bytes", async () => {
  const output = to.sequenceFile({ as: "bytes", keyClass: `${HADOOP_IO}IntWritable`, valueClass: `${HADOOP_IO}Text` });
  await expect(writeWith(output, [[bytesOf("01"), bytesOf("00")]])).rejects.toThrow("not a serialized");
  const records = [[bytesOf("00000001"), bytesOf("01ff")]];
  const folder = folderWith(await writeWith(output, records));
  expect(await readWith(from.sequenceFile({ as: "bytes" }), folder)).toEqual(records);
  await expect(readWith(from.sequenceFile(PAIRS), folder)).rejects.toThrow("not valid UTF-8");
});

test("a SequenceFile may hold others, but not one with its own sync marker", async () => {
  const output = to.sequenceFile({ key: w.text, value: w.bytes });
  const first = ["a", new Uint8Array(300)];
  const inner = ["b", new Uint8Array(await writeWith(output, [first]))];
  await expect(writeWith(output, [first, inner])).rejects.toThrow("earlier copy");
  expect(await roundTrip({ key: w.text, value: w.bytes }, [inner, first])).toEqual([inner, first]);
});

test("a MapFile's index is not read as data, but another file of that name is", async () => {
  const data = await writeWith(to.sequenceFile(PAIRS), [[1, "one"]]);
  const positions = await writeWith(to.sequenceFile({ key: z.int(), value: z.int() }), [[1, 85]]);
  const readBeside = (index) =>
    readWith(from.sequenceFile({ as: "text" }), makeFolder({ "part/data": data, "part/index": index }));
  expect(await readBeside(positions)).toHaveLength(1);
  expect(await readBeside(data)).toHaveLength(2);
});

test("a header drafts an input", async () => {
  const draft = async (name) => declarationSource(await draftInput(seq(name)));
  expect(await draft("none")).toBe("from.sequenceFile({\n  key: z.int32(),\n  value: z.string(),\n})");
  expect(await draft("type-array")).toContain('as: "bytes"');
});
