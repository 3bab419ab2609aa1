import type { Flow } from "../../dsl/flow/define-flow.js";
import type { JobDeclaration } from "../../dsl/job.js";
import { UsageError } from "../base/index.js";
import { openBundle, type WiredJob } from "../job/index.js";
import { bundleJob, fileDeclaring } from "../project/index.js";
import { type Given, runInMemory } from "./run-in-memory.js";
import { mappersAlone, reducerAlone } from "./stages.js";
import type { JobTester, TestResult } from "./types.js";

type Groups = readonly (readonly [key: unknown, values: readonly unknown[]])[];

export interface TestOptions {
  /** `false` runs every task on the modules that the test imported, so that its mocks apply to them. */
  readonly freshModules?: boolean;
}

/** `flow` is the default export of the flow's `generated/index.ts`. */
export function testJob<Job extends JobDeclaration>(
  flow: { readonly source: Flow<Job> },
  options?: TestOptions,
): Pick<JobTester<Job>, "run">;
/** `job` is the default export of the job's `generated/index.ts`. */
export function testJob<Job extends WiredJob>(job: Job, options?: TestOptions): JobTester<Job["declaration"]>;
export function testJob(wired: object, options: TestOptions = {}): object {
  const job = wired as WiredJob;
  if (!job?.declaration) throw new UsageError('testJob takes the default export of "./generated/index.js".');
  const run = async (given: Given, vary = (same: WiredJob): WiredJob => same): Promise<TestResult> => {
    const file = options.freshModules === false ? undefined : fileDeclaring(job.source ?? job.declaration);
    const modules = file === undefined ? undefined : await openBundle(await bundleJob(file));
    const load = modules?.stateless === false ? async () => vary((await modules.fresh()).jobs[0]) : undefined;
    return runInMemory(vary(job), given, { load });
  };
  return {
    run: (given: Given) => run(given),
    async map(given: Given) {
      const emitted: [unknown, unknown][] = [];
      const result = await run(given, (own) => mappersAlone(own, emitted));
      return job.shuffle ? { ...result, output: emitted } : result;
    },
    async reduce(given: Omit<Given, "input"> & { readonly input: Groups }) {
      const input = given.input.flatMap(([key, values]) => values.map((value) => [key, value] as const));
      return run({ ...given, input }, reducerAlone);
    },
  };
}
