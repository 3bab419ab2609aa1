import { expect, test } from "vitest";
import { compressionOf } from "../../runtime/formats/shared/compression/index.js";
import { packSplits, planFileSplits, splitFiles } from "../../runtime/formats/shared/files/index.js";
import { makeFolder } from "../support/project.js";
import { golden } from "./golden.js";

const { oldApi, newApi, combine } = golden("splits.json");
const ranges = (splits) => splits.map(({ path, start, length }) => [path.slice(1), start, length]);

function filesOf(sizes, blockSize) {
  return Object.entries(sizes).map(([name, size]) => {
    return { path: `/${name}`, folder: false, version: "", size, blockSize, compression: compressionOf(name) };
  });
}

/** Hadoop's splits, with each bzip2 file as one. */
function withWholeBzip2(splits, sizes) {
  return splits.flatMap(([name, start, length]) => {
    if (!name.endsWith(".bz2")) return [[name, start, length]];
    return start === 0 ? [[name, 0, sizes[name]]] : [];
  });
}

test.each([...oldApi, ...newApi])("splits are Hadoop's, case %#", async (expected) => {
  const { files, blockSize, minSize, maxSize, numSplits = 1 } = expected;
  const sizes = { wantedSplits: numSplits, minSplitBytes: minSize, maxSplitBytes: maxSize ?? Infinity };
  expect(ranges((await splitFiles(filesOf(files, blockSize), sizes)).flat())).toEqual(
    withWholeBzip2(expected.splits, files),
  );
});

test("splittable: false gives each file whole", async () => {
  const paths = [makeFolder({ "a.txt": "x".repeat(100) })];
  const ctx = { paths, exclude: [], wantedSplits: 10, minSplitBytes: 1, maxSplitBytes: 10 };
  expect(await planFileSplits(ctx)).toHaveLength(10);
  expect(await planFileSplits(ctx, { splittable: false })).toMatchObject([{ start: 0, length: 100 }]);
});

test("a file that can be read only in order is one split, and shares no task if its size is unknown", async () => {
  const files = filesOf({ a: 0, b: 0, c: 100 }).map((file) => ({ ...file, sequential: true }));
  const splits = (await splitFiles(files, { wantedSplits: 10, minSplitBytes: 1, maxSplitBytes: 10 })).flat();
  expect(packSplits(splits, 1000).map(ranges)).toEqual([[["a", 0, 0]], [["b", 0, 0]], [["c", 0, 100]]]);
});

test.each(combine)("packing keeps input order and leaves no task too large or needless, case %#", async (given) => {
  const most = given.maxSize ?? Infinity;
  const splits = (
    await splitFiles(filesOf(given.files), { wantedSplits: 1, minSplitBytes: 1, maxSplitBytes: most })
  ).flat();
  const packs = packSplits(splits, most);
  expect(packs.flat()).toEqual(splits);
  const bytes = packs.map((pack) => pack.reduce((sum, split) => sum + split.length, 0));
  for (const [index, pack] of packs.entries()) {
    if (pack.length > 1) expect(bytes[index]).toBeLessThanOrEqual(1.1 * most);
    if (index > 0) expect(bytes[index - 1] + bytes[index]).toBeGreaterThanOrEqual(most);
  }
});

test("files of one host are packed together", () => {
  const hosts = [["a"], ["b"], ["c", "a"], ["b", "a"], ["a"], ["c"]];
  const splits = hosts.map((list, index) => ({ path: `/${index}`, start: 0, length: 10, hosts: list }));
  const packs = packSplits(splits, 30).map((pack) => pack.map((split) => split.path));
  expect(packs).toEqual([["/0", "/2", "/4"], ["/1", "/3"], ["/5"]]);
});

test("many tiny remote files are spread over tasks", () => {
  const splits = Array.from({ length: 1000 }, (_, index) => ({ path: `s3://b/${index}`, start: 0, length: 1 }));
  expect(packSplits(splits, 1 << 20)).toHaveLength(4);
});
