import type { Flow } from "../../dsl/flow/define-flow.js";
import type { JobDeclaration } from "../../dsl/job.js";
import { UsageError } from "../base/index.js";
import { type FreshModules, openBundle, type WiredJob } from "../job/index.js";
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
/** Loads the job or the flow in a folder as a run does, with its path aliases. `Job` is the type of its `generated/index.ts`. */
export function testJob<Job extends WiredJob>(
  folder: string,
): Job extends { readonly source: Flow<infer Declared extends JobDeclaration> }
  ? Pick<JobTester<Declared>, "run">
  : JobTester<Job["declaration"]>;
export function testJob(subject: object | string, options: TestOptions = {}): object {
  if (typeof subject !== "string" && !(subject as WiredJob)?.declaration)
    throw new UsageError('testJob takes the default export of "./generated/index.js", or the job\'s folder.');
  const run = async (given: Given, vary = (same: WiredJob): WiredJob => same): Promise<TestResult> => {
    const { job, modules } = await open(subject as WiredJob | string, options);
    const load = modules?.stateless === false ? async () => vary((await modules.fresh()).jobs[0]) : undefined;
    return runInMemory(vary(job), given, { load });
  };
  return {
    run: (given: Given) => run(given),
    async map(given: Given) {
      const emitted: [unknown, unknown][] = [];
      let shuffles = false;
      const result = await run(given, (own) => {
        shuffles = own.shuffle !== undefined;
        return mappersAlone(own, emitted);
      });
      return shuffles ? { ...result, output: emitted } : result;
    },
    async reduce(given: Omit<Given, "input"> & { readonly input: Groups }) {
      const input = given.input.flatMap(([key, values]) => values.map((value) => [key, value] as const));
      return run({ ...given, input }, reducerAlone);
    },
  };
}

async function open(
  subject: WiredJob | string,
  options: TestOptions,
): Promise<{ job: WiredJob; modules?: FreshModules }> {
  if (typeof subject === "string") {
    const bundle = await bundleJob(subject);
    if (bundle.kind === "pipeline") throw new UsageError(`${subject} is a pipeline. Test its jobs, or call run().`);
    const modules = await openBundle(bundle);
    return { job: (await modules.fresh()).jobs[0], modules };
  }
  const file = options.freshModules === false ? undefined : fileDeclaring(subject.source ?? subject.declaration);
  return { job: subject, modules: file === undefined ? undefined : await openBundle(await bundleJob(file)) };
}
