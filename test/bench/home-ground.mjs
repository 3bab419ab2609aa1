// Times three examples whose work SQL cannot do, each beside Spark's RDDs, and fails if their outputs differ.
// usage: home-ground.mjs [--workloads A,B] [--scale 1] [--seed 1] [--runs 3]
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { here, inputFor, median, output, print, round, runLine, time } from "./measure.mjs";

const WORKLOADS = {
  "top-urls": { megabytes: 500, header: "url,hits" },
  "near-duplicates": { megabytes: 40, header: "id,group" },
  "page-rank": { megabytes: 40, flags: ["--param", "maxRounds=10", "--param", "tolerance=1e-12"] },
};

const { values: options } = parseArgs({
  options: {
    workloads: { type: "string", default: Object.keys(WORKLOADS).join() },
    scale: { type: "string", default: "1" },
    seed: { type: "string", default: "1" },
    runs: { type: "string", default: "3" },
  },
});

/** The output's two columns, from the first to the second. */
function answer(header) {
  const parts = readdirSync(output).filter((name) => name.startsWith("part-"));
  const lines = parts.flatMap((name) => readFileSync(join(output, name), "utf8").split("\n"));
  return new Map(lines.filter((line) => line !== "" && line !== header).map((line) => line.split(/[,\t]/)));
}

/** Ranks are sums of floats, whose order differs. */
const isSame = (expected, found) => expected === found || Math.abs(expected - found) <= 1e-9 * Math.abs(expected);

time([join(here, "peer"), "duckdb", "sort", inputFor("sort", 1, 1), output]); // installs and compiles the peers

for (const workload of options.workloads.split(",")) {
  const { header, flags = [] } = WORKLOADS[workload];
  const megabytes = WORKLOADS[workload].megabytes * Number(options.scale);
  const input = inputFor(workload, megabytes, options.seed);
  const times = { spark: [], millrace: [] };
  for (let pass = 0; pass < Number(options.runs); pass++) {
    times.spark.push(time([join(here, "peer"), "spark-rdd", workload, input, output]));
    const expected = answer(header);
    times.millrace.push(time(runLine(workload, input, ...flags)));
    const found = answer(header);
    if (
      found.size === 0 ||
      found.size !== expected.size ||
      [...expected].some(([key, one]) => !isSame(one, found.get(key)))
    )
      throw new Error(`${workload}: the outputs of Millrace and Spark differ`);
  }
  const [spark, millrace] = [median(times.spark), median(times.millrace)];
  print({
    workload,
    megabytes,
    seconds: { "spark-rdd": round(spark), millrace: round(millrace) },
    speedUp: round(spark / millrace),
  });
}
