import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { parquetOf } from "../formats/json/duckdb.js";
import { makeFolder } from "../support/project.js";
import { millrace, startMillrace } from "../support/run.js";
import { golden, goldenPath, sampleText } from "./golden.js";

const cases = golden("seq/cases.json");
const linesOf = (name) =>
  cases.find(({ file }) => file === `files/${name}.seq`).asText.map((record) => `${record.join("\t")}\n`);

test("text is printed decompressed and unchanged, in the order given, a hidden folder too if it is named", async () => {
  const cwd = makeFolder({ "out/a.gz": gzipSync("\ufeffa\r\nb"), "out/_rejected/c": "c\n", "out/_SUCCESS": "{}" });
  expect(await millrace(["cat", "out", "out/_rejected", "out/a.gz"], { cwd })).toEqual({
    status: 0,
    stdout: "\ufeffa\r\nbc\n\ufeffa\r\nb",
    stderr: "",
  });
});

test("a SequenceFile is printed as Hadoop's text whatever its name, and an unknown class as its bytes", async () => {
  const names = ["type-bytes", "type-map", "type-null", "record-lz4"];
  const folder = makeFolder({ "a.gz": readFileSync(goldenPath("seq/files/block-bzip2.seq")) });
  const files = [...names, "type-array"].map((name) => goldenPath(`seq/files/${name}.seq`));
  const { stdout } = await millrace(["cat", folder, ...files]);
  const expected = `${["block-bzip2", ...names].flatMap(linesOf).join("")}0\t00 00 00 00\n`;
  expect(stdout.slice(0, expected.length)).toBe(expected);
});

test("a damaged file ends with status 1 after what can be read, and a missing one with status 2", async () => {
  const damaged = await millrace(["cat", goldenPath("seq/corrupt/none-cut-last-bytes.seq")]);
  expect(damaged).toMatchObject({ status: 1, stdout: linesOf("none").slice(0, -1).join("") });
  expect(damaged.stderr).toContain("none-cut-last-bytes.seq is cut short");
  expect(await millrace(["cat", "missing"])).toMatchObject({ status: 2, stdout: "" });
});

test("a reader that stops early is no error", async () => {
  const { child, ended } = startMillrace(["cat", join(makeFolder({ a: sampleText(4_000_000) }), "a")]);
  child.stdout.once("data", () => child.stdout.destroy());
  expect(await ended).toMatchObject({ status: 0, stderr: "" });
});

test("Parquet is printed as JSON lines, to the last digit and with the fields of its folders", async () => {
  const columns = `9007199254740993 id, 12.50::decimal(9, 2) price, date '2027-01-02' "on", [{a: 'é'}] list,
    timestamp '2027-01-02 03:04:05.000006' "at", 'nan'::double x, null::int "no", 'hi'::blob bytes, map {'k': 1} m`;
  const cwd = makeFolder({ "t/year=2027/c=a%2Fb/no-extension": readFileSync(await parquetOf(`select ${columns}`)) });
  expect((await millrace(["cat", "t"], { cwd })).stdout).toBe(
    '{"id":9007199254740993,"price":12.5,"on":"2027-01-02","list":[{"a":"é"}],"at":"2027-01-02T03:04:05.000006Z",' +
      '"x":NaN,"no":null,"bytes":"aGk=","m":{"k":1},"year":2027,"c":"a/b"}\n',
  );
});

test("the rows of a partitioned table get the fields of the folders below the path", async () => {
  const [first, second] = ["d=1/c=é,", "d=2/c=__HIVE_DEFAULT_PARTITION__"];
  const cwd = makeFolder({
    [`csv/${first}/p.csv.gz`]: gzipSync('a;b\r\n1;"x\n""y"\r\n'),
    [`csv/${second}/p.csv`]: "a;b\r\n2;z\r\n",
    [`bare/${first}/p.csv`]: "1\n",
    [`bare/${second}/p.csv`]: "2\n",
    [`json/${first}/p.jsonl`]: '{"a":"ü"}\n{"d":7}\n{}\n',
    [`text/${second}/p-r-00000`]: "PAR1\n",
    [`text/${second}/q-r-00000`]: "from ctx.file\n",
    "text/_SUCCESS": JSON.stringify({
      millrace: 1,
      files: [{ name: `${second}/p-r-00000`, bytes: 5, isPartitioned: true }],
    }),
  });
  const { stdout } = await millrace(["cat", "csv", "bare", "json", "text/d=2", `csv/${second}/p.csv`], { cwd });
  expect(stdout.split("\n")).toEqual([
    ...["a;b;d;c\r", '1;"x', '""y";1;"é,"\r', "2;z;2;\r"],
    ...['1,1,"é,"', "2,2,"],
    ...['{"a":"ü","d":1,"c":"é,"}', '{"d":7,"c":"é,"}', '{"d":1,"c":"é,"}'],
    ...["PAR1\t\\N", "from ctx.file", "a;b\r", "2;z\r", ""],
  ]);
});

test("a table's _SUCCESS tells which of its CSV files have a header", async () => {
  const part = (name: string, bytes = 5, output?: string) => ({ name, bytes, records: 1, output });
  const cwd = makeFolder({
    "t/d=1/big-r-00000.csv": 'n\n"7\n"\n',
    "t/d=1/part-r-00000.csv": '"1\n"\n',
    "t/d=2/part-r-00000.csv": '"1\n"\n',
    "t/_SUCCESS": JSON.stringify({
      millrace: 1,
      files: [part("d=1/big-r-00000.csv", 7, "big"), part("d=1/part-r-00000.csv"), part("d=2/part-r-00000.csv")],
    }),
  });
  expect((await millrace(["cat", "t"], { cwd })).stdout).toBe('n,d\n"7\n",1\n"1\n",1\n"1\n",2\n');
});
