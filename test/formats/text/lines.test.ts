import fc from "fast-check";
import iconv from "iconv-lite";
import { describe, expect, test } from "vitest";
import * as z from "zod";
import { from, to } from "../../../dsl/index.js";
import { comparable, fileOf, read, readFile, readSplits, upTo, valuesOf, write } from "./support.js";

const textOf = (units, maxLength) => fc.string({ unit: fc.constantFrom(...units), maxLength, size: "max" });
const settings = fc.record({ splitSize: fc.integer({ min: 1, max: 40 }), blockBytes: fc.integer({ min: 1, max: 20 }) });

function withOffsets(lines, terminator, byteLength = Buffer.byteLength) {
  let offset = 0;
  return lines.map((line) => {
    const record = [offset, line];
    offset += byteLength(line + terminator);
    return record;
  });
}

describe("lines", () => {
  test("any delimiter, even one that overlaps itself, gives the same records at every cut", async () => {
    const delimiters = textOf(["a", "b", "é"], 4).filter(Boolean);
    const limits = fc.integer({ min: 1, max: 30 });
    const property = fc.asyncProperty(
      textOf(["a", "a", "b", "é"], 40),
      delimiters,
      limits,
      settings,
      async (...given) => {
        const [content, delimiter, maxLineBytes, setting] = given;
        const lines = content.split(delimiter);
        if (lines.at(-1) === "") lines.pop();
        const expected = withOffsets(lines, delimiter).map(([offset, line]) =>
          Buffer.byteLength(line) > maxLineBytes ? { badAt: offset } : [offset, line],
        );
        expect(comparable(await read(from.text({ delimiter, maxLineBytes }), content, setting))).toEqual(expected);
      },
    );
    await fc.assert(property, { seed: 1, numRuns: 500 });
  });

  test("a cut deep in a run of the delimiter's letter keeps count", async () => {
    const content = `x${"a".repeat(5001)}y`;
    const declared = from.text({ delimiter: "aa" });
    expect(await read(declared, content, { splitSize: 1111 })).toEqual(await read(declared, content));
  });

  test("lines of any script come out whole, however they mix in a block", async () => {
    const lines = upTo(6000).map((n) => ["统计词语", "plain", "é😀𠮷x", "жд\ufffd"][n % 4].repeat(n % 9));
    expect(await read(from.text(), `${lines.join("\n")}\n`)).toEqual(withOffsets(lines, "\n"));
    expect(await valuesOf(from.text(), `\ufeff${lines.join("\r\n")}`)).toEqual(lines);
  });

  test("a line far longer than a block is read, and one past the limit is refused with its place", async () => {
    const long = "x".repeat(3_000_000);
    expect(await valuesOf(from.text(), `a\n${long}\nb`)).toEqual(["a", long, "b"]);
    expect(await read(from.text({ maxLineBytes: 100_000 }), `a\n${long}\r\nb`)).toEqual([
      [0, "a"],
      { bad: expect.stringMatching(/100000 bytes.*maxLineBytes/), offset: 2, line: 2, raw: "x".repeat(1024) },
      [3_000_004, "b"],
    ]);
  });

  test("wrong options are refused at submit", async () => {
    await expect(read(from.text({ delimiter: "" }), "a")).rejects.toThrow(/delimiter is empty/);
    await expect(read(from.text({ linesPerTask: 0 }), "a")).rejects.toThrow(/linesPerTask is 0/);
    await expect(read(from.text({ encoding: "klingon" }), "a")).rejects.toThrow(/not a known encoding/);
    await expect(read(from.text({ key: z.date() }), "a")).rejects.toThrow(/byte offset/);
    await expect(read(from.keyValue({ separator: "\n" }), "a")).rejects.toThrow(/no line break/);
  });
});

describe("encodings", () => {
  const SAMPLES = {
    gbk: ["统计|數", "", "a億b", "词"],
    gb18030: ["😀é", "\ufffd", "统计"],
    big5: ["許功蓋", "輸出", "x"],
    shift_jis: ["表ソ", "ｱ", "ポ"],
    "windows-1252": ["€5 “café”", "naïve", ""],
    "utf-16le": ["\u0a0a上\u0d00", "😀", "\ufffd", "a"],
    "utf-16be": ["\u0a0a上\u0d00", "😀", "a"],
  };

  test.each(Object.keys(SAMPLES))("%s gives the same lines and file offsets at every split size", async (encoding) => {
    const encode = (text) => iconv.encode(text, encoding);
    for (const delimiter of [undefined, "|"]) {
      const terminator = delimiter ?? "\r\n";
      const content = SAMPLES[encoding].join(terminator);
      const path = fileOf(encode(content + terminator));
      const expected = withOffsets(content.split(terminator), terminator, (text) => encode(text).length);
      for (const splitSize of upTo(30)) {
        const setting = { splitSize, blockBytes: 1 + (splitSize % 7) };
        expect(await readFile(from.text({ encoding, delimiter }), path, setting)).toEqual(expected);
      }
    }
  });

  test("a large GBK file is split, and read exactly", async () => {
    const lines = upTo(20_000).map((n) => `第${n}行`);
    const path = fileOf(iconv.encode(lines.join("\n"), "gbk"));
    const splits = await readSplits(from.text(), path, { splitSize: 70_001, encoding: "gbk" });
    expect(splits).toHaveLength(3);
    expect(splits.flatMap((split) => split.records)).toEqual(withOffsets(lines, "\n", (text) => text.length + 2));
  });

  test.each(["utf-8", "utf-16le", "utf-16be", "utf-32le"])(
    "a %s byte order mark overrides the label",
    async (label) => {
      const content = iconv.encode("é\n统计\nz", label, { addBOM: true });
      for (const options of [{}, { encoding: "gbk" }, { linesPerTask: 2 }]) {
        expect(await valuesOf(from.text(options), content, { splitSize: 3 })).toEqual(["é", "统计", "z"]);
      }
    },
  );

  test("invalid bytes make only their own line a bad record, which names the option", async () => {
    const bad = (label) => expect.stringMatching(new RegExp(`not valid ${label}.*encoding option`));
    const content = Buffer.from("a\nb\x81\nc\n\xc4", "latin1");
    expect(await valuesOf(from.text(), content)).toEqual(["a", bad("UTF-8"), "c", bad("UTF-8")]);
    expect(await valuesOf(from.text({ encoding: "gbk" }), content)).toEqual(["a", bad("gbk"), "c", bad("gbk")]);
    expect(await valuesOf(from.text(), Buffer.from("\ufeffa\n\ud800\nc", "utf16le"))).toEqual([
      "a",
      bad("utf-16le"),
      "c",
    ]);
  });
});

describe("fields", () => {
  const key = z.object({ user: z.string(), day: z.date() });
  const value = z.object({ n: z.int(), share: z.number().nullable(), tags: z.array(z.string()), note: z.string() });

  test("an object is its fields in order, and anything deeper is JSON", async () => {
    const record = [
      { user: "ann", day: new Date(0) },
      { n: -12, share: null, tags: ["a\tb"], note: "x\ty" },
    ];
    const { text } = await write(to.text({ key, value }), [record]);
    expect(text).toBe('ann\t1970-01-01T00:00:00.000Z\t-12\t\t["a\\tb"]\tx\ty\n');
    expect(await read(from.keyValue({ key, value }), text)).toEqual([record]);
  });

  test("a record that would not read back is refused, and leaves nothing behind", async () => {
    const declared = to.text({ key: z.string(), value: z.string().nullable() });
    const records = [
      ["a\tb", "c"],
      ["a", "b\nc"],
      ["a", ""],
      ["a", "\ud800"],
      ["ok", null],
    ];
    const { text, refusals } = await write(declared, records);
    expect(text).toBe("ok\t\n");
    expect(refusals).toEqual([
      expect.stringMatching(/"key".*separator.*to\.csv or to\.jsonl/),
      expect.stringMatching(/"value".*line break/),
      expect.stringMatching(/read back as null/),
      expect.stringMatching(/surrogate/),
    ]);
  });

  test("whatever is written reads back equal, with any separator", async () => {
    const strings = fc.oneof(textOf(["a", "é", "😀", "\ufeff", " ", ":"], 3), textOf([..."abcdefg统\t\r,"], 40));
    const schemas = {
      key: z.string(),
      value: z.tuple([z.int(), z.number().optional(), z.int64(), z.string().nullable()]),
    };
    const numbers = fc.option(fc.double({ noNaN: true, noDefaultInfinity: true }), { nil: undefined });
    const values = fc.tuple(fc.maxSafeInteger(), numbers, fc.bigInt(-(2n ** 63n), 2n ** 63n - 1n), fc.option(strings));
    const separators = fc.constantFrom("\t", ",", "::", "，", "-", "1", ".", " ", "e");
    const property = fc.asyncProperty(fc.array(fc.tuple(strings, values)), separators, async (records, separator) => {
      const { bytes, accepted } = await write(to.text({ ...schemas, separator }), records);
      expect(await read(from.keyValue({ ...schemas, separator }), bytes)).toEqual(accepted);
    });
    await fc.assert(property, { seed: 2, numRuns: 400 });
  });

  test("a missing or empty number is a bad record, and a blank line is no record", async () => {
    expect(await valuesOf(from.keyValue({ value: z.int() }), "a\t1\n\nb\nc\t\nd\t 2 \r\n \t\n")).toEqual([
      1,
      expect.stringMatching(/"value": expected an integer, found nothing.*separator option/),
      expect.stringMatching(/found nothing/),
      2,
    ]);
    const pair = from.text({ value: z.tuple([z.string(), z.string()]) });
    expect(await valuesOf(pair, "a\tb\tc\nd")).toEqual([["a", "b\tc"], expect.stringMatching(/"value2".*nothing/)]);
  });
});
