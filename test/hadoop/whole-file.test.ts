import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import * as z from "zod";
import { from } from "../../dsl/index.js";
import { makeFolder } from "../support/project.js";
import { bytesOf } from "./golden.js";
import { readWith } from "./ports.js";

const bytes = z.instanceof(Uint8Array);
const valuesOf = async (declared, files) =>
  (await readWith(from.wholeFile(declared), makeFolder(files))).map(([, value]) => value);

test("each file is one record under its path, decompressed, empty ones too", async () => {
  const folder = makeFolder({ "a.txt": "one\r\ntwo\n", "b/c.gz": gzipSync("词语".repeat(9000)), empty: "" });
  expect(await readWith(from.wholeFile(), folder)).toEqual([
    [join(folder, "a.txt"), "one\r\ntwo\n"],
    [join(folder, "b/c.gz"), "词语".repeat(9000)],
    [join(folder, "empty"), ""],
  ]);
});

test("bytes come as they are", async () => {
  expect(await valuesOf({ value: bytes }, { a: bytesOf("efbbbfff00") })).toEqual([bytesOf("efbbbfff00")]);
});

test("a byte order mark is dropped, and overrides the declared encoding", async () => {
  const files = { a: bytesOf("e9"), b: bytesOf("efbbbfc3a9"), c: bytesOf("fffee900") };
  expect(await valuesOf({ encoding: "windows-1252" }, files)).toEqual(["é", "é", "é"]);
});

test("bytes that are not text are a bad record that points to the encoding", async () => {
  await expect(valuesOf({}, { a: bytesOf("e9") })).rejects.toThrow("--encoding");
  await expect(valuesOf({ encoding: "gbk" }, { a: bytesOf("81") })).rejects.toThrow("not valid gbk");
});

test("the size limit is exact, and counts decompressed bytes", async () => {
  const files = (size) => [{ a: "x".repeat(size) }, { "a.gz": gzipSync("x".repeat(size)) }];
  for (const fits of files(5000)) expect(await valuesOf({ maxFileBytes: 5000 }, fits)).toEqual(["x".repeat(5000)]);
  for (const long of files(5001)) await expect(valuesOf({ maxFileBytes: 5000 }, long)).rejects.toThrow("maxFileBytes");
});

test("a value can be parsed by a transform, and other schemas are refused at submit", async () => {
  expect(await valuesOf({ value: z.string().transform((text) => JSON.parse(text)) }, { a: "[1]" })).toEqual([[1]]);
  await expect(valuesOf({ value: z.object({ a: z.int() }) }, {})).rejects.toThrow("The value of from.wholeFile");
  await expect(valuesOf({ key: z.int() }, {})).rejects.toThrow("the file's path");
});
