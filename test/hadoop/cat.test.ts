import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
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
