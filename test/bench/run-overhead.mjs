// What a run costs beside its tasks' work: a tiny job against `node -e 0`, and the cost of each of many tiny tasks.
// Usage: node test/bench/run-overhead.mjs [tasks]
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

const root = join(import.meta.dirname, "../..");
const scratch = mkdtempSync(join(tmpdir(), "millrace-overhead-"));
const tasks = Number(process.argv[2] ?? 20_000);
const LINE = "one line of text\n";

function milliseconds(args) {
  const start = performance.now();
  execFileSync(process.execPath, args, { cwd: scratch, stdio: "pipe" });
  return performance.now() - start;
}

function median(args) {
  const times = Array.from({ length: 11 }, () => milliseconds(args));
  return times.sort((a, b) => a - b)[5];
}

function wordCount(lines, ...flags) {
  writeFileSync(join(scratch, "input.txt"), LINE.repeat(lines));
  const command = [join(root, "dist/lib/cli.js"), "run", join(root, "jobs/word-count")];
  return [...command, "--input", "input.txt", "--output", "output", "--work-dir", "work", "--overwrite", ...flags];
}

const round = (value) => Number(value.toFixed(2));

try {
  const node = median(["-e", "0"]);
  const tiny = median(wordCount(1));
  console.log(JSON.stringify({ case: "tiny job", milliseconds: round(tiny), timesNode: round(tiny / node) }));
  const many = milliseconds(wordCount(tasks, "--split-size", String(LINE.length), "--reducers", "1"));
  console.log(JSON.stringify({ case: `${tasks} tasks`, millisecondsATask: round((many - tiny) / tasks) }));
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
