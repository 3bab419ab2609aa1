/** Runs flows in this process, which allows budgets far below the command's least. */
import { readFileSync } from "node:fs";
import { addCounters } from "../../runtime/base/counters.js";
import { storeParams } from "../../runtime/job/params.js";
import { planJob } from "../../runtime/plan/plan-stages.js";
import { runInline } from "../../runtime/testing/run-inline.js";
import { makeFolder } from "../support/project.js";

/** `inputs` has the paths of each input. Every output must be JSON Lines. */
export async function runFlow(flow, inputs: Record<string, string[]>, request = {}) {
  const defaults = { side: {}, exclude: [], slots: 2, taskMemory: 2 ** 26, maxBadRecords: 0 };
  const plan = await planJob(flow, { inputs, ...defaults, ...request, params: storeParams(flow, request) });
  const results = await runInline(flow, plan, makeFolder());
  const counters = {};
  for (const result of results) addCounters(counters, result.counters);
  const files = results.flatMap((result) => result.files).sort((a, b) => (a.name < b.name ? -1 : 1));
  const rowsOf = (output: string) =>
    files
      .filter((file) => file.output === output)
      .flatMap(({ token }) => readFileSync(token, "utf8").split("\n").slice(0, -1))
      .map((line) => JSON.parse(line));
  return { plan, counters, rowsOf, parts: files.filter(({ output }) => output === "output").length };
}
