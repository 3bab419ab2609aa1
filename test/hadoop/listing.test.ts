import { execFileSync } from "node:child_process";
import { appendFileSync, mkdirSync, rmSync, symlinkSync } from "node:fs";
import { join, relative } from "node:path";
import { afterEach, expect, test, vi } from "vitest";
import { addressOf, inputPathOf } from "../../runtime/formats/shared/files/env-path.js";
import { listFiles, openBytes } from "../../runtime/formats/shared/files/index.js";
import { makeFolder } from "../support/project.js";
import { golden } from "./golden.js";

const treeOf = (...names) => makeFolder(Object.fromEntries(names.map((name) => [name, "x\n"])));
const { tree, cases } = golden("listing.json");
const root = treeOf(...tree.filter((name) => name !== "empty/"));
mkdirSync(join(root, "empty"));

async function list(folder, paths, { exclude = [], filter = undefined } = {}) {
  const files = await listFiles({ paths: paths.map((path) => `${folder}/${path}`), exclude }, { filter });
  return files.map((file) => relative(folder, file.path));
}

afterEach(() => vi.unstubAllEnvs());

const NESTED = ["nested/pnw/deep/low.txt", "nested/pnw/mid.txt", "nested/top.txt"];
/** Each is listed in docs/guides/coming-from-hadoop.md. Null is an error. */
const DIFFERENCES = {
  "flat/*/inner.txt": null,
  "flat/a.txt,flat/a.txt": ["flat/a.txt"],
  "odd/[x].txt": ["odd/[x].txt"],
  "logs/**/d.log": ["logs/2002/01/d.log", "logs/2002/02/d.log", "logs/2002/12/d.log", "logs/2003/01/d.log"],
  "nested/**/*.txt": NESTED,
  nested: NESTED,
  "nested/*": NESTED,
};

test.each(cases)("$paths lists what Hadoop lists, or differs as documented", async ({ paths, files = null }) => {
  const expected = String(paths) in DIFFERENCES ? DIFFERENCES[String(paths)] : files;
  if (expected) expect(await list(root, paths)).toEqual(expected);
  else await expect(list(root, paths)).rejects.toThrow(paths.at(-1));
});

test("naming a hidden folder says how to read it", async () => {
  await expect(list(root, ["flat/_logs"])).rejects.toThrow("flat/_logs/*'");
});

test.each(["", "*", "_day=*/*", "_day=5"])("a partition folder may start with _, given as '%s'", async (path) => {
  const folder = treeOf("_day=5/a", "_day=5/_b=1", "_temporary/_day=5/a", ".day=5/a");
  expect(await list(folder, [path])).toEqual(["_day=5/a"]);
});

test.each([
  ["*.csv", ["a/x.txt", "a/y/z.txt", "b.txt"]],
  ["y", ["a/x.csv", "a/x.txt", "b.txt"]],
  ["a/y/", ["a/x.csv", "a/x.txt", "b.txt"]],
  ["a/*.txt", ["a/x.csv", "a/y/z.txt", "b.txt"]],
  ["**/a/**", ["b.txt"]],
  ["{x,z}.txt", ["a/x.csv", "b.txt"]],
])("--exclude %s leaves %j", async (glob, expected) => {
  const folder = treeOf("a/x.csv", "a/x.txt", "a/y/z.txt", "b.txt");
  expect(await list(folder, [""], { exclude: [glob] })).toEqual(expected);
});

test("a filter gets each file's whole path", async () => {
  const filter = (path) => path === join(root, "flat/b.txt");
  expect(await list(root, ["flat"], { filter })).toEqual(["flat/b.txt"]);
});

test("a glob works below a folder whose name has glob characters", async () => {
  const folder = treeOf("a [1] {x,y}/copy (2).txt", "a [1] {x,y}/!b|c.txt");
  expect(await list(folder, ["a [1] {x,y}/* (2).txt"])).toEqual(["a [1] {x,y}/copy (2).txt"]);
  expect(await list(folder, ["a [1] {x,y}/!b|*"])).toEqual(["a [1] {x,y}/!b|c.txt"]);
});

test("links are followed, and loops of them read each file once", async () => {
  const folder = treeOf("in/a/1.txt", "other/2.txt");
  for (const name of ["up", "up2"]) symlinkSync("..", join(folder, "in/a", name));
  symlinkSync("../other", join(folder, "in/linked"));
  for (const path of ["in", "in/**/*.txt"]) {
    expect(await list(folder, [path, "other"])).toEqual(["in/a/1.txt", "in/linked/2.txt"]);
  }
});

test.each(["gone.csv", "link.csv"])("a link to %s is an error unless it is left out", async (target) => {
  const folder = treeOf("a.txt");
  symlinkSync(target, join(folder, "link.csv"));
  for (const path of ["", "*.csv"])
    await expect(list(folder, [path])).rejects.toThrow(/link\.csv is a link.*--exclude/);
  expect(await list(folder, ["*.txt"])).toEqual(["a.txt"]);
  expect(await list(folder, [""], { exclude: ["link.csv"] })).toEqual(["a.txt"]);
  expect(await list(folder, [""], { filter: (path) => path.endsWith(".txt") })).toEqual(["a.txt"]);
});

test("a pipe is an error, and not an empty file", async () => {
  const folder = makeFolder({ "empty.txt": "" });
  execFileSync("mkfifo", [join(folder, "pipe")]);
  for (const path of ["", "pipe"]) await expect(list(folder, [path])).rejects.toThrow("pipe is a pipe or a device");
  expect(await list(folder, ["empty.txt"])).toEqual(["empty.txt"]);
});

test("--exclude that matches the whole input is an error", async () => {
  const folder = treeOf("archive/2026/a.txt", "b.txt");
  await expect(list(folder, ["archive/2026"], { exclude: ["archive/**"] })).rejects.toThrow("leaves nothing to read");
  expect(await list(folder, ["archive/2026", "b.txt"], { exclude: ["archive/**"] })).toEqual(["b.txt"]);
});

test("a folder whose commit is under way is refused, through a glob too", async () => {
  const folder = treeOf("out/part-r-00000", "out/.millrace-1/claim.json");
  for (const path of ["out", "out/part-*", ""]) await expect(list(folder, [path])).rejects.toThrow("is incomplete");
});

test("a file that changes or goes after it was listed is an error", async () => {
  const [file] = await listFiles({ paths: [treeOf("a.txt")], exclude: [] });
  appendFileSync(file.path, "more");
  await expect(openBytes(file)).rejects.toThrow("a.txt has changed");
  rmSync(file.path);
  await expect(openBytes(file)).rejects.toThrow("a.txt has been removed");
});

test("env:NAME can name a local glob", async () => {
  vi.stubEnv("DATA", `${root}/flat/*.csv`);
  expect(await listFiles({ paths: ["env:DATA"], exclude: [] })).toMatchObject([{ path: `${root}/flat/c.csv` }]);
});

test.each([
  ["https://example.invalid/a.gz?sig=secret", "https://example.invalid/a.gz?sig=secret", "env:DATA"],
  ["s3://secret/logs/", "s3://secret/logs/a/b.txt", "env:DATA/a/b.txt"],
  ["s3://secret/logs/*/b.*", "s3://secret/logs/a/b.txt", "env:DATA/a/b.txt"],
])("a file under %s is planned without the URL", (url, found, label) => {
  vi.stubEnv("DATA", url);
  expect(inputPathOf("env:DATA").label(found)).toBe(label);
  expect(addressOf(label)).toBe(found);
});
