/** `millrace/testing`: runs a job, or one of its stages, on records in memory, from any test runner. */
import type { WiredJob } from "../codec/wiring.js";
import { UsageError } from "../errors.js";
import { type Given, runInMemory } from "./run-in-memory.js";
import { mappersAlone, reducerAlone } from "./stages.js";
import type { JobTester } from "./types.js";

export type { JobTester, Records, RejectedRecord, TestResult } from "./types.js";

type Groups = readonly (readonly [key: unknown, values: readonly unknown[]])[];

/** `job` is the default export of the job's `generated/index.ts`. */
export function testJob<Job extends WiredJob>(job: Job): JobTester<Job["declaration"]> {
  if (!job?.declaration) throw new UsageError('testJob takes the default export of "./generated/index.js".');
  const tester = {
    run: (given: Given) => runInMemory(job, given),
    async map(given: Given) {
      const emitted: [unknown, unknown][] = [];
      const result = await runInMemory(mappersAlone(job, emitted), given);
      return job.shuffle ? { ...result, output: emitted } : result;
    },
    async reduce(given: Omit<Given, "input"> & { readonly input: Groups }) {
      const input = given.input.flatMap(([key, values]) => values.map((value) => [key, value] as const));
      return runInMemory(reducerAlone(job), { ...given, input });
    },
  };
  return tester as unknown as JobTester<Job["declaration"]>;
}
