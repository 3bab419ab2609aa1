/** Folders that are more than their files. */
import { rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { jobSource, makeFolder, makeJob, writeFiles } from "../../support/project.js";
import { millrace, runJob } from "../../support/run.js";
import { namesIn, textsIn, zipOf } from "./support.js";

const filesOf = (...names) => Object.fromEntries(names.map((name) => [name, "x\n"]));
const treeOf = (...names) => makeFolder(filesOf(...names));

describe.each([
  ["a Delta Lake table", "_delta_log/00000000000000000000.json"],
  ["the output of a Spark stream", "_spark_metadata/0"],
  ["a Hudi table", ".hoodie/hoodie.properties"],
  ["an Iceberg table", "metadata/00001-5f55adf2-10f7-457e-80d0-616787950d62.metadata.json"],
  ["an Iceberg table", "metadata/v2.gz.metadata.json"],
])("%s %#", (kind, log) => {
  const data = ["lake/t/data/day=1/a.parquet", "lake/t/data/day=1/b.parquet", "lake/t/data/day=1/c.parquet"];
  const folder = treeOf(`lake/t/${log}`, ...data, "lake/other.csv");
  symlinkSync("lake/t/data/day=1", join(folder, "link"));
  const logFolder = log.split("/")[0];

  test.each([
    ["lake/t"],
    ["lake"],
    ["lake/**/*.parquet"],
    ["lake/t/data/day=1"],
    ["*/*/data/*/a.parquet"],
    ["link"],
    [data],
  ])("is refused as %s", async (paths) => {
    for (const exclude of [[], [logFolder]])
      await expect(namesIn(folder, paths, { exclude })).rejects.toThrow(`lake/t is ${kind}`);
  });

  test("is refused inside an archive", async () => {
    await expect(namesIn(makeFolder({ "t.zip": zipOf(filesOf(log, "data/a")) }))).rejects.toThrow(`t.zip is ${kind}`);
  });

  test("does not stop an input that takes none of its rows, or names some of its files", async () => {
    expect(await namesIn(folder, "lake", { exclude: ["t"] })).toEqual(["lake/other.csv"]);
    expect(await namesIn(folder, "**/*.csv")).toEqual(["lake/other.csv"]);
    expect(await namesIn(folder, `lake/t/${logFolder}/*`)).toEqual([`lake/t/${log}`]);
    expect(await namesIn(folder, data.slice(1))).toEqual(data.slice(1));
  });
});

test("a folder that is only called metadata is read", async () => {
  expect(await namesIn(treeOf("data/a", "metadata/a.metadata.json"))).toHaveLength(2);
});

test.each(["", "*.csv", "b.csv._COPYING_"])(
  "a half-copied file is refused as '%s', unless it is left out",
  async (path) => {
    const folder = treeOf("a.csv", "b.csv._COPYING_");
    await expect(namesIn(folder, path)).rejects.toThrow("b.csv._COPYING_ is still being copied");
    expect(await namesIn(folder, [path, "a.csv"], { exclude: ["*._COPYING_"] })).toEqual(["a.csv"]);
  },
);

test.each([
  [["_a.csv", "_SUCCESS"], {}, /_a\.csv, would be read: names that start with/],
  [["_temporary/0/part-0"], {}, /part-0, would be read: .* Rename .*_temporary/],
  [["d/a.csv"], { exclude: ["*.csv"] }, /a\.csv, would be read: --exclude/],
  [["d/a.csv"], { exclude: ["d"] }, /a\.csv, would be read: --exclude/],
  [["a.csv"], { filter: () => false }, /a\.csv, would be read: the input's filter/],
])("an input whose every data file is skipped is an error %#", async (names, options, message) => {
  await expect(namesIn(treeOf(...names), "", options)).rejects.toThrow(message);
});

test("a folder that holds only markers is empty", async () => {
  const folder = treeOf(
    "_SUCCESS",
    "._SUCCESS.crc",
    "_committed_1",
    "_started_1",
    "_common_metadata",
    ".DS_Store",
    ".gitkeep",
    "_rejected/a",
    "day=1/_SUCCESS",
  );
  writeFiles(folder, { "_temporary/0/.keep": "", "day=1_$folder$": "", _EMPTY: "" });
  expect(await namesIn(folder)).toEqual([]);
});

describe("an output is held to its _SUCCESS", () => {
  const parts = ["day=1/part-0", "day=1/part-1", "day=2/part-0"];
  const success = JSON.stringify({
    millrace: 1,
    job: "a",
    files: [...parts, "_rejected/r"].map((name) => ({ name, bytes: 2, records: 1 })),
  });
  const outputOf = () =>
    makeFolder({ ...filesOf(...parts.map((part) => `all/out/${part}`)), "all/out/_SUCCESS": success });
  const ways = [
    "all/out",
    "all",
    "all/out/day=1",
    "all/out/*/part-*",
    "all/**/part-1",
    "all/*/*/part-1",
    "all/out/day={1,2}",
  ];

  test.each(ways)("a part that is missing or has another size is an error, as %s", async (path) => {
    const folder = outputOf();
    expect(await namesIn(folder, path)).toContain("all/out/day=1/part-1");
    writeFiles(folder, { "all/out/day=1/part-1": "x" });
    await expect(namesIn(folder, path)).rejects.toThrow(
      /day=1\/part-1 has 1 bytes, but .*out\/_SUCCESS lists it with 2/,
    );
    rmSync(join(folder, "all/out/day=1/part-1"));
    await expect(namesIn(folder, path)).rejects.toThrow("day=1/part-1 is missing");
    rmSync(join(folder, "all/out/day=1"), { recursive: true });
    await expect(namesIn(folder, path)).rejects.toThrow(/day=1\/part-. is missing/);
  });

  test("an input that would not have taken the part is read", async () => {
    const folder = outputOf();
    rmSync(join(folder, "all/out/day=1/part-1"));
    const rest = ["all/out/day=1/part-0", "all/out/day=2/part-0"];
    expect(await namesIn(folder, rest)).toEqual(rest);
    expect(await namesIn(folder, "all/out/*/part-0")).toEqual(rest);
    expect(await namesIn(folder, "all/out/day=2")).toEqual(rest.slice(1));
    expect(await namesIn(folder, "all", { exclude: ["part-1"] })).toEqual(rest);
    expect(await namesIn(folder, "all", { filter: (path) => path.endsWith("0") })).toEqual(rest);
  });

  test("so is one in an archive", async () => {
    const folder = makeFolder({ "a.zip": zipOf({ _SUCCESS: success, ...filesOf(...parts.slice(1)) }) });
    await expect(namesIn(folder)).rejects.toThrow("a.zip/day=1/part-0 is missing");
  });

  test.each(["", '{"committer":"magic","files":[{"name":"b"}]}', "null", "done"])(
    "another engine's marker, '%s', lists nothing",
    async (text) => {
      expect(await namesIn(makeFolder({ _SUCCESS: text, a: "a" }))).toEqual(["a"]);
    },
  );

  test("a partition of an output that is not committed is refused", async () => {
    await expect(namesIn(treeOf("out/.millrace-1/claim.json", "out/a=1/b=2/part-0"), "out/a=1/b=2")).rejects.toThrow(
      "out is incomplete",
    );
  });

  test("an output that several runs wrote is read whole, and its rejected records apart", async () => {
    const job = makeJob({
      "job.ts": jobSource("input: from.keyValue({ key: z.string(), value: z.int() }), output: to.text()"),
      "mapper.ts": `export const map = (day, count, ctx) => { ctx.file(day, "part").emit(null, String(count)); };`,
    });
    const { output } = await runJob(job, { files: { a: "mon\t1\ntue\t2\n" } });
    await runJob(job, { files: { a: "tue\t300\ntue\tbad\n" }, output, overwriteFolders: true, maxBadRecords: 1 });
    expect(await textsIn(output)).toEqual({ "mon/part-m-00000": "1\n", "tue/part-m-00000": "300\n" });
    expect(Object.values(await textsIn(output, "_rejected/*"))).toEqual([expect.stringContaining("bad")]);
    rmSync(join(output, "_rejected"), { recursive: true });
    expect(await namesIn(output)).toHaveLength(2);
    rmSync(join(output, "mon"), { recursive: true });
    await expect(namesIn(output)).rejects.toThrow("mon/part-m-00000 is missing");
  });

  test("a run's own output is checked, and cat still prints a cut part that it is given", async () => {
    const { output } = await runJob(join(import.meta.dirname, "../../../jobs/word-count"), { files: { a: "a b c" } });
    const [part] = await namesIn(output);
    writeFiles(output, { [part]: "a\t1\n" });
    for (const path of ["", part]) await expect(namesIn(output, path)).rejects.toThrow("has 4 bytes");
    expect(await millrace(["cat", join(output, part)])).toMatchObject({ status: 0, stdout: "a\t1\n" });
  });
});
