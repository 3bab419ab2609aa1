import { join } from "node:path";
import { expect, test } from "vitest";
import { jobSource, makeFolder, makeJob, wireJob } from "../support/project.js";
import { millrace, readOutput } from "../support/run.js";
import { runOn, textOf } from "./inline.js";

const SOURCE = {
  "job.ts": jobSource("input: from.text(), output: to.text(), outputs: { errors: to.text({ lazy: false }) }"),
  "mapper.ts": "export const map = (offset, line, ctx) => ctx.file(...JSON.parse(line)).emit(null, String(offset));",
};

async function filesFor(names) {
  const ran = await runOn(await wireJob(SOURCE), {
    "in.txt": textOf(names.map((name) => JSON.stringify([name].flat()))),
  });
  return Object.keys(ran.files);
}

test("ordinary names are kept, and an eager output has its empty part", async () => {
  expect(await filesFor(["p1", "P5", "São Paulo", ["day=2027-01-02", "part"]])).toEqual([
    "errors-m-00000",
    "P5-m-00000",
    "São Paulo-m-00000",
    "day=2027-01-02/part-m-00000",
    "p1-m-00000",
  ]);
});

test("any name gets a visible file of its own inside the output, whatever the file system ignores", async () => {
  const long = "长".repeat(300);
  const odd = [
    "../x",
    "/etc/x",
    "a/b",
    "a%2Fb",
    "a\\b",
    "",
    "%empty",
    "_x",
    ".x",
    ".",
    "..",
    "a",
    "A",
    "a~2",
    "é",
    "e\u0301",
  ];
  const names = [
    ...odd,
    "\0",
    "\n",
    "\ud800",
    "\ufffd",
    "CON",
    "errors",
    "ERRORS",
    "a-m-00000",
    "x.",
    `${long}1`,
    `${long}2`,
  ];
  const files = await filesFor([...names, ...names.map((name) => [name, "part"])]);
  const folded = files.map((file) => file.normalize().toLowerCase());
  expect(new Set(folded).size).toBe(2 * names.length + 1);
  for (const file of folded) {
    expect(file).toMatch(/^([^._/][^/\\\p{Cc}]*(?<![. ])\/)?[^._/][^/\\\p{Cc}]*-m-00000$/u);
    expect(Math.max(...file.split("/").map((name) => Buffer.byteLength(name)))).toBeLessThan(255);
    expect(folded.some((other) => other.startsWith(`${file}/`))).toBe(false);
  }
});

test("files keep every record in order when memory makes them all write out again and again", async () => {
  const names = Array.from({ length: 6000 }, (_, line) => `["f${line % 50}"]`.padEnd(9));
  const ran = await runOn(await wireJob(SOURCE), { "in.txt": textOf(names) }, { taskMemory: 20_000 });
  expect(ran.files["f7-m-00000"]).toBe(textOf(Array.from({ length: 120 }, (_, turn) => 10 * (7 + 50 * turn))));
  expect(ran.counters.NAMED_FILE_RECORDS).toBe(6000);
});

test("10,000 names work under a limit of 256 open files", async () => {
  const cwd = makeFolder({ "in.txt": textOf(Array.from({ length: 20_000 }, (_, line) => `["f${line % 10_000}"]`)) });
  const wrapper = ["sh", "-c", 'ulimit -n 256 && exec "$@"', "sh"];
  const ended = await millrace(["run", makeJob(SOURCE), "--input", "in.txt", "--output", "out"], { cwd, wrapper });
  expect(ended).toMatchObject({ status: 0 });
  const files = readOutput(join(cwd, "out"));
  expect(Object.keys(files)).toHaveLength(10_001);
  expect(files["f9999-m-00000"].split("\n")).toHaveLength(3);
});
