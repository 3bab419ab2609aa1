/** A local input is replaced by a file of the same size and modification time. */
import { mkdirSync, renameSync, rmSync, statSync, symlinkSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { localStorage } from "../../runtime/storage/local.js";
import { isSameVersion } from "../../runtime/storage/version.js";
import { jobSource, makeFolder, makeJob } from "../support/project.js";
import { runJob } from "../support/run.js";

function write(path: string, text: string): void {
  writeFileSync(path, text);
  utimesSync(path, 1e9, 1e9);
}

/** `current/file` holds "old". `next/file` holds "new", and was written in the same moment. */
async function setting() {
  const folder = makeFolder();
  const [path, next] = ["current", "next"].map((name) => join(folder, name, "file"));
  for (const name of ["first", "next"]) mkdirSync(join(folder, name));
  symlinkSync("first", join(folder, "current"));
  write(path, "old");
  write(next, "new");
  // The file system's clock ticks every few milliseconds.
  await sleep(20);
  return { folder, path, next, version: (await localStorage.stat(path))?.version as string };
}

const REPLACEMENTS = {
  "another is renamed over it": ({ path, next }) => renameSync(next, path),
  "it is rewritten in place": ({ path }) => write(path, "new"),
  "it is removed and written again": ({ path }) => {
    rmSync(path);
    write(path, "new");
  },
  "a link on its path is turned elsewhere": ({ folder }) => {
    rmSync(join(folder, "current"));
    symlinkSync("next", join(folder, "current"));
  },
};

test.each(Object.entries(REPLACEMENTS))("a file does not open after %s", async (_how, replace) => {
  const given = await setting();
  const { path, version } = given;
  await (await localStorage.open(path, { version })).close();
  replace(given);
  expect(statSync(path)).toMatchObject({ size: 3, mtimeMs: 1e12 });
  await expect(localStorage.open(path, { version })).rejects.toThrow(`${path} has changed`);
});

test("a rewrite while the file is open fails its close, and the error names what else could be the cause", async () => {
  const { path, version } = await setting();
  const file = await localStorage.open(path, { version });
  write(path, "new");
  await expect(file.close()).rejects.toThrow("rewritten with its old time, or its permissions");
});

test("a machine whose mount has no stable inode numbers agrees with one whose mount has", async () => {
  const { path, version } = await setting();
  const withoutInode = version.replace(/\d*$/, "");
  expect(isSameVersion(withoutInode, version)).toBe(true);
  await (await localStorage.open(path, { version: withoutInode })).close();
});

test("a run fails, and does not mix the two files", async () => {
  const input = join(makeFolder(), "in.txt");
  write(input, "old\n".repeat(8));
  const job = makeJob({
    "job.ts": jobSource("input: from.text(), output: to.text()"),
    "mapper.ts": `import { utimesSync, writeFileSync } from "node:fs";
      export const map = (_offset, line, ctx) => ctx.emit(null, line);
      export function cleanup() {
        writeFileSync(${JSON.stringify(input)}, "new\\n".repeat(8));
        utimesSync(${JSON.stringify(input)}, 1e9, 1e9);
      }`,
  });
  await expect(runJob(job, { input, splitSize: 8, concurrency: 1 })).rejects.toThrow(`${input} has changed`);
});
