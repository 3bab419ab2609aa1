// Times the five workloads in turn as Millrace's jobs, as its flows and in its peers, and fails if their outputs differ.
// usage: compare.mjs [--workloads A,B] [--peers A,B] [--megabytes 500] [--seed 1] [--runs 3] [--spark-runs N]
import { join } from "node:path";
import { parseArgs } from "node:util";
import {
  execute,
  flowLine,
  here,
  inputFor,
  median,
  output,
  print,
  round,
  runLine,
  time,
  WORKLOADS,
} from "./measure.mjs";

const { values: options } = parseArgs({
  options: {
    workloads: { type: "string", default: WORKLOADS.join() },
    peers: { type: "string", default: "hadoop,spark-rdd,spark-sql,duckdb" },
    megabytes: { type: "string", default: "500" },
    seed: { type: "string", default: "1" },
    "spark-runs": { type: "string" },
    runs: { type: "string", default: "3" },
  },
});
const peers = options.peers.split(",");

function lineOf(system, workload, input) {
  if (system === "flow") return flowLine(workload, input);
  return system === "millrace" ? runLine(workload, input) : [join(here, "peer"), system, workload, input, output];
}

/** The sort's lines must already be in order; the others may come in any. */
function digest(workload) {
  const order = workload === "sort" ? "cat" : "sort -S 25%";
  return execute("bash", "-o", "pipefail", "-c", `export LC_ALL=C; cat "$0"/part-* | ${order} | cksum`, output).stdout;
}

time(lineOf("duckdb", "sort", inputFor("sort", 1, 1))); // installs and compiles the peers

for (const workload of options.workloads.split(",")) {
  const input = inputFor(workload, options.megabytes, options.seed);
  const times = new Map([...peers, "millrace", "flow"].map((system) => [system, []]));
  let expected;
  for (let pass = 0; pass < Number(options.runs); pass++) {
    for (const [system, seconds] of times) {
      if (system.startsWith("spark") && pass >= Number(options["spark-runs"])) continue;
      seconds.push(time(lineOf(system, workload, input)));
      if (pass > 0) continue;
      const found = digest(workload);
      expected ??= found;
      if (found !== expected) throw new Error(`${workload}: the output of ${system} differs from that of ${peers[0]}`);
    }
  }
  const seconds = Object.fromEntries([...times].map(([system, all]) => [system, round(median(all))]));
  const speedUp = Object.fromEntries(peers.map((peer) => [peer, round(seconds[peer] / seconds.millrace)]));
  const flowAgainstJob = round(seconds.millrace / seconds.flow);
  print({ workload, megabytes: Number(options.megabytes), seconds, speedUp, flowAgainstJob });
}
