// What --cache saves: word count over 100 files, after one of them has changed, against a run without the flag.
// usage: node test/bench/cache.mjs [--megabytes 2000] [--runs 3] [--seed 7]
import { appendFileSync, readdirSync, readFileSync, rmSync, statSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { cached, execute, here, median, output, print, round, runLine, time, workDir } from "./measure.mjs";

const FILES = 100;
const option = (value) => ({ type: "string", default: value });
const { values } = parseArgs({ options: { megabytes: option("2000"), runs: option("3"), seed: option("7") } });
const { megabytes, runs, seed } = values;

const input = cached(`word-count-${megabytes}-${seed}-in-${FILES}`, (folder) =>
  execute(process.execPath, join(here, "make-data.mjs"), "word-count", folder, megabytes, seed, String(FILES)),
);
const [plain, caching] = [runLine("word-count", input), runLine("word-count", input, "--cache")];
const sortedOutput = () =>
  readdirSync(output)
    .filter((name) => name.startsWith("part-"))
    .flatMap((name) => readFileSync(join(output, name), "utf8").trimEnd().split("\n"))
    .sort()
    .join("\n");

const times = { withoutCache: [], emptyCache: [], oneChanged: [], unchanged: [] };
for (let pass = 0; pass < Number(runs); pass++) {
  rmSync(workDir, { recursive: true, force: true });
  const file = join(input, `data-${(37 * pass) % FILES}.txt`);
  const { size } = statSync(file);
  times.emptyCache.push(time(caching));
  try {
    appendFileSync(file, "a line that was added\n");
    times.oneChanged.push(time(caching));
    const reused = sortedOutput();
    times.unchanged.push(time(caching));
    times.withoutCache.push(time(plain));
    if (reused !== sortedOutput()) throw new Error("The run with --cache gave another result.");
  } finally {
    truncateSync(file, size);
  }
}
const seconds = Object.fromEntries(Object.entries(times).map(([name, all]) => [name, round(median(all))]));
print({
  name: "cache",
  megabytes: Number(megabytes),
  ...seconds,
  share: round(seconds.oneChanged / seconds.withoutCache),
});
