/**
 * Times the word-count job on the same bytes in one file and in 10,000. Prints one JSON line a run. Build first.
 *
 * usage: node test/bench/small-files.mjs [MEGABYTES=100] [ROUNDS=3]
 */
import { spawnSync } from "node:child_process";
import { appendFileSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const FILES = 10_000;
const inRepository = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));
const [megabytes = 100, rounds = 3] = process.argv.slice(2).map(Number);
const scratch = mkdtempSync(join(tmpdir(), "millrace-bench-"));

try {
  writeInputs();
  for (let round = 0; round < rounds; round++) {
    for (const input of ["one", "many"]) console.log(JSON.stringify({ input, megabytes, ...timeRun(input) }));
  }
} finally {
  rmSync(scratch, { recursive: true });
}

function writeInputs() {
  mkdirSync(join(scratch, "many"));
  let state = 1;
  for (let file = 0; file < FILES; file++) {
    let text = "";
    for (let words = 1; text.length < (megabytes * 1e6) / FILES; words++) {
      state = (Math.imul(state, 1103515245) + 12345) >>> 0;
      text += (Math.floor(20_000 ** (state / 2 ** 32)) * 7919).toString(36) + (words % 12 === 0 ? "\n" : " ");
    }
    writeFileSync(join(scratch, "many", `${file}.txt`), `${text}\n`);
    appendFileSync(join(scratch, "one"), `${text}\n`);
  }
}

/** The shell's `time` counts the task processes' CPU too. */
function timeRun(input) {
  rmSync(join(scratch, "out"), { recursive: true, force: true });
  const command = [inRepository("dist/lib/cli.js"), "run", inRepository("jobs/word-count")];
  const args = [process.execPath, ...command, "--input", input, "--output", "out"];
  const script = 'TIMEFORMAT="%R %U %S"; time "$@"';
  const { status, stderr } = spawnSync("bash", ["-c", script, "bash", ...args], { cwd: scratch, encoding: "utf8" });
  if (status !== 0) throw new Error(stderr);
  const [wall, user, system] = stderr.trim().split("\n").at(-1).split(" ").map(Number);
  return { ms: Math.round(1000 * wall), cpuMs: Math.round(1000 * (user + system)) };
}
