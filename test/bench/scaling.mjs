// How time and memory follow the size of the input, its number of files, the cores, and a fleet.
// usage: scaling.mjs [--seed 1] [--runs 5] [tiny|files|cores|one-gzip|fleet|growth|hot-key]...
import { appendFileSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { cached, inputFor, peakMegabytes, print, race, round, runLine, WORKLOADS, withFleet } from "./measure.mjs";

const { values, positionals } = parseArgs({
  options: { seed: { type: "string", default: "1" }, runs: { type: "string", default: "5" } },
  allowPositionals: true,
});
const { seed } = values;
const runs = Number(values.runs);

/** Prints how many times as long the second line takes as the first. */
function compare(label, lines, passes = runs) {
  const seconds = race(lines, passes);
  const [first, second] = Object.values(seconds);
  const rounded = Object.entries(seconds).map(([name, value]) => [name, Number(value.toFixed(3))]);
  print({ ...label, seconds: Object.fromEntries(rounded), ratio: round(second / first) });
}

function compareCores(label, line) {
  compare(label, { two: ["taskset", "-c", "0,1", ...line], one: ["taskset", "-c", "0", ...line] }, Math.min(runs, 3));
}

function sameBytesIn(files) {
  return cached(`word-count-100-${seed}-in-${files}`, (folder) => {
    const source = inputFor("word-count", 100, seed);
    const text = Buffer.concat(readdirSync(source).map((name) => readFileSync(join(source, name))));
    for (let file = 1, start = 0; file <= files; file++) {
      const end = text.indexOf("\n", Math.floor((file * (text.length - 1)) / files)) + 1;
      writeFileSync(join(folder, `${file}.txt`), text.subarray(start, end));
      start = end;
    }
  });
}

const sections = {
  tiny() {
    const input = cached("tiny", (folder) => writeFileSync(join(folder, "a.txt"), "a tiny job\n"));
    compare(
      { case: "tiny" },
      { node: [process.execPath, "-e", "0"], millrace: runLine("word-count", input) },
      4 * runs + 1,
    );
  },
  files() {
    compare(
      { case: "files" },
      { one: runLine("word-count", sameBytesIn(1)), many: runLine("word-count", sameBytesIn(10_000)) },
    );
  },
  cores() {
    for (const workload of WORKLOADS)
      compareCores({ case: "cores", workload }, runLine(workload, inputFor(workload, 2000, seed)));
  },
  "one-gzip"() {
    const input = cached(`top-urls-500-${seed}-in-1`, (folder) => {
      const source = inputFor("top-urls", 500, seed);
      for (const name of readdirSync(source)) appendFileSync(join(folder, "all.gz"), readFileSync(join(source, name)));
    });
    compareCores({ case: "one-gzip" }, runLine("top-urls", input));
  },
  fleet: () =>
    withFleet((flags) => {
      for (const workload of WORKLOADS) {
        const line = runLine(workload, inputFor(workload, 500, seed));
        compare({ case: "fleet", workload }, { local: line, fleet: [...line, ...flags] });
      }
    }),
  async growth() {
    for (const workload of WORKLOADS) {
      const [small, large] = [500, 5000].map((megabytes) => runLine(workload, inputFor(workload, megabytes, seed)));
      const megabytes = { "500 MB": await peakMegabytes(small), "5 GB": await peakMegabytes(large) };
      compare(
        { case: "growth", workload, peakMegabytes: megabytes },
        { "500 MB": small, "5 GB": large },
        Math.min(runs, 3),
      );
    }
  },
  async "hot-key"() {
    const input = cached("hot-key-600", (folder) => {
      for (let block = 0; block < 600; block++) {
        const lines = Array.from(
          { length: 10_000 },
          (_, line) => `hot\t${String(block * 1e4 + line).padEnd(95, "x")}\n`,
        );
        appendFileSync(join(folder, "hot.tsv"), lines.join(""));
      }
    });
    const line = runLine("sort", input, "--task-memory", "128MB");
    print({ case: "hot-key", peakMegabytes: await peakMegabytes(line), seconds: round(race({ line }, 1).line) });
  },
};

for (const name of positionals.length > 0 ? positionals : Object.keys(sections)) await sections[name]();
