/** `run` as a program calls it: with a path, or with an imported job, flow or pipeline, whose rows it gives back. */

import { sum } from "../../dsl/helpers.js";
import { MAIN_OUTPUT } from "../../dsl/job.js";
import { MillraceError, unknownName } from "../base/index.js";
import { allPairs } from "../job/index.js";
import type { RunSummary } from "../ledger/index.js";
import type { RunOptions } from "../plan/index.js";
import { locateDeclared, requireSameDeclaration } from "../project/index.js";
import { type Finished, outputBlocks } from "./read-output.js";
import { type Blocks, rowReader } from "./rows.js";
import { runPath } from "./run.js";
import { RUN_COUNTERS, type Runnable, type RunOptionsOf, type RunResult } from "./run-types.js";

/** The most that a run with no `output` holds in memory, as its files would store it. */
const MAX_HELD_MB = 64;

type Opener = (output: string) => Promise<Blocks>;

/**
 * Runs a job, a flow or a pipeline, as `millrace run` does. `job` is the default export of its file, or its path.
 * Rejects with `UsageError` if nothing ran, and with `RunFailedError` if the run failed or was stopped.
 */
export function run<Job extends Runnable | string>(
  options: { readonly job: Job } & ([Job] extends [Runnable] ? RunOptionsOf<Job> : Omit<RunOptions, "job">),
): Promise<[Job] extends [Runnable] ? RunResult<Job> : RunSummary>;
export async function run(given: { readonly job: Runnable | string; readonly bundles?: string }): Promise<object> {
  const { job, bundles, ...options } = given;
  if (typeof job === "string") return runPath({ ...options, job });
  const path = locateDeclared(job, bundles);
  let counters: string[] = [];
  let outputs: string[] = [];
  let open: Opener;
  const summary = await runPath(
    { ...options, job: path },
    {
      onLoaded(loaded) {
        requireSameDeclaration(job, loaded, path);
        counters = loaded.jobs.flatMap(({ declaration }) => declaration.counters ?? []);
      },
      async onFinished(finished) {
        outputs = Object.keys(finished.job.outputs);
        counters.push(...outputs.filter((name) => name !== MAIN_OUTPUT).map((name) => `outputs.${name}`));
        open = finished.throwaway ? await held(finished) : (name) => outputBlocks(finished, name);
      },
    },
  );
  const read = (name: string) => {
    if (!outputs.includes(name)) throw unknownName("output", name, outputs);
    return rowReader(() => open(name));
  };
  const zeros = Object.fromEntries([...RUN_COUNTERS, ...counters].map((name) => [name, 0]));
  // Not enumerable, so that a result is still plain data to JSON.stringify and to structuredClone.
  const readers = { output: { value: read(MAIN_OUTPUT) }, read: { value: read } };
  return Object.defineProperties({ ...summary, counters: { ...zeros, ...summary.counters } }, readers);
}

/** Reads every output now, while its files exist. */
async function held(finished: Finished): Promise<Opener> {
  if (sum(finished.report.outputs.map(({ bytes }) => bytes)) > MAX_HELD_MB * 2 ** 20) {
    throw new MillraceError(
      `The result is over ${MAX_HELD_MB}MB, which is too much to hold in memory. Give run() an "output" folder.`,
    );
  }
  const rows = new Map<string, unknown[]>();
  for (const name of Object.keys(finished.job.outputs))
    rows.set(name, await allPairs(await outputBlocks(finished, name)));
  return async (name) => [rows.get(name) ?? []];
}
