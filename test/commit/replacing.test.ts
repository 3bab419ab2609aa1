import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { jobSource, makeFolder, makeJob } from "../support/project.js";
import { readOutput, runJob } from "../support/run.js";

/** A line is a file's path and a text, or `bad` and a text. */
const job = makeJob({
  "job.ts": jobSource("input: from.text(), output: to.text()"),
  "mapper.ts": `export const map = (_, line, ctx) => {
    const [path, text] = line.split(" ");
    if (path === "bad") ctx.reject(text);
    ctx.file(...path.split("/")).emit(null, text);
  };`,
});

async function tableOf(...lines) {
  const output = join(makeFolder(), "table");
  const write = (lines, options = {}) =>
    runJob(job, {
      files: { "in.txt": lines.map((line) => `${line}\n`).join("") },
      output,
      maxBadRecords: 9,
      ...options,
    });
  const rows = () =>
    Object.entries(readOutput(output))
      .flatMap(([name, text]) =>
        text
          .trim()
          .split("\n")
          .map((line) =>
            name[0] === "_" ? `bad ${JSON.parse(line).reason}` : `${name.replace("-m-00000", "")} ${line}`,
          ),
      )
      .sort();
  const refuses = async (lines, options, message) => {
    const before = readOutput(output);
    await expect(write(lines, options)).rejects.toThrow(message);
    expect(readOutput(output)).toEqual(before);
  };
  await write(lines, { overwriteFolders: true });
  return { output, write, rows, refuses };
}

test("--replace removes a folder at any depth, even if nothing is written there, and keeps the rest", async () => {
  const { write, rows } = await tableOf("d=1/c=US/p a", "d=2/c=US/p b", "d=2/c=FR/p c", "d=3/c=US/p d", "d=4:0/p e");
  await write(["d=2/c=US/p B"], { replace: "d=2/" });
  expect(rows()).toEqual(["d=1/c=US/p a", "d=2/c=US/p B", "d=3/c=US/p d", "d=4%3A0/p e"]);
  await write(["d=2/c=DE/p new", "d=9/c=DE/p new"], { replace: ["d=2/c=DE", "d=4:0"] });
  await write([], { replace: "d=[13]" });
  expect(rows()).toEqual(["d=2/c=DE/p new", "d=2/c=US/p B", "d=9/c=DE/p new"]);
  await write(["d=9/c=DE/p again"], { replace: "**/c=DE" });
  expect(rows()).toEqual(["d=2/c=US/p B", "d=9/c=DE/p again"]);
});

test("--replace changes nothing when another folder would get records, or a stranger's file would stay", async () => {
  const { output, refuses } = await tableOf("d=1/c=US/p a", "d=2/c=US/p b", "top c");
  await refuses(["d=2/c=US/p B", "d=1/c=FR/p late"], { replace: "d=2" }, /records for d=1,.*add: --replace d=1/s);
  await refuses(["d=2/c=US/p B"], { replace: "d=2/c=FR" }, "records for d=2/c=US,");
  await refuses(["top C"], { replace: "d=2" }, "records for top,");
  await refuses([], { replace: "../table" }, "takes a path within the output folder");
  writeFileSync(join(output, "d=2/c=US/mine.txt"), "");
  await refuses([], { replace: "d=*" }, /mine\.txt is in a folder that this run replaces/);
});

test("bare --overwrite-folders adds folders or replaces one flat folder, and otherwise names the --replace", async () => {
  const { write, rows, refuses } = await tableOf("d=1/p a", "d=2/c=US/p b");
  const bare = { overwriteFolders: true };
  await write(["d=3/c=US/p c", "d=4/p d"], bare);
  await write(["d=1/q A"], bare);
  expect(rows()).toEqual(["d=1/q A", "d=2/c=US/p b", "d=3/c=US/p c", "d=4/p d"]);
  await refuses(["d=5/p e", "d=1/p late"], bare, "--replace d=1 --replace d=5");
  await refuses(["d=2/c=US/p B"], bare, "--replace d=2");
  await refuses(["d=1/c=US/p B"], bare, "--replace d=1");
  await refuses([], bare, "--replace FOLDER");
});

test("each night keeps its rejected records, until that night is replaced", async () => {
  const { write, rows } = await tableOf("d=1/p a", "bad one");
  await write(["d=2/p b", "bad two"], { overwriteFolders: true });
  await write(["d=3/p c"], { replace: "d=3" });
  expect(rows().filter((row) => row.startsWith("bad"))).toEqual(["bad one", "bad two"]);
  await write(["d=1/p A", "bad uno"], { replace: "d=1" });
  expect(rows().filter((row) => row.startsWith("bad"))).toEqual(["bad two", "bad uno"]);
});

test("an empty input replaces good output only when asked to", async () => {
  const { write, rows, refuses } = await tableOf("p a");
  await refuses([], { overwrite: true, input: makeFolder() }, "add --allow-empty");
  await refuses([], { overwrite: true }, "add --allow-empty");
  await write([], { overwrite: true, allowEmpty: true });
  expect(rows()).toEqual([]);
});

test("a partition's value keeps no second equals sign", async () => {
  expect((await tableOf("country=a=b/p x")).rows()).toEqual(["country=a%3Db/p x"]);
});
