// node test/bench/soak.mjs [--runs 200] [--seed 1] [--together 3] [--verbose]
// Runs a small job and a random flow again and again on a fleet under faults, and prints what came of it as one JSON line.
import { parseArgs } from "node:util";
import "../support/typescript-hooks.mjs";

const { values } = parseArgs({
  options: {
    runs: { type: "string", default: "200" },
    seed: { type: "string", default: "1" },
    together: { type: "string", default: "3" },
    verbose: { type: "boolean" },
  },
});
const [runs, seed, together] = [values.runs, values.seed, values.together].map(Number);
const { soak } = await import("../support/soak.js");

const seconds = () => Math.round(performance.now() / 1000);
const onEvent = values.verbose ? (event) => console.error(`${seconds()} s: ${event}`) : undefined;
const result = await soak({ runs, seed, together, onEvent });
console.log(JSON.stringify({ runs, seed, seconds: seconds(), ...result }));
const leftovers = result.leftoverProcesses.length + result.leftoverFiles.length;
process.exitCode = result.exact === runs && leftovers === 0 ? 0 : 1;
