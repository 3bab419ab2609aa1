/** What `millrace verify` does. It all happens in this process and in memory, and no output is written. */

import { envNamesOf, inputsOf, MAIN_INPUT } from "../../../dsl/job.js";
import { hideVariables, mapValues, UsageError } from "../../base/index.js";
import { type FreshModules, openBundle, paramsOf, storeParams, type WiredJob } from "../../job/index.js";
import { checkPipeline, reducersOf, withDecoder } from "../../pipeline/index.js";
import { absolute, byName, countOf, type Locations, type RunOptions, requirePathless } from "../../plan/index.js";
import { bundleJob } from "../../project/index.js";
import { sampleInput } from "./sample-input.js";
import type { SampledRecord, Subject } from "./subject.js";
import { type JobVerdict, verifyJob } from "./verify-job.js";
import { type StepSetting, verifyPipeline } from "./verify-pipeline.js";

const DEFAULT_SAMPLE = 1000;

/** `sample` is the number of records to take from each input. */
export type VerifyOptions = Pick<
  RunOptions,
  "job" | "input" | "side" | "params" | "paramTexts" | "exclude" | "encoding" | "maxBadRecords" | "reducers" | "sample"
>;

export interface VerifyReport {
  readonly passed: boolean;
  /** One for a job; for a pipeline, one for each job that it ran. */
  readonly jobs: readonly JobVerdict[];
}

/** Resolves whether or not the trials agree. Rejects if the job cannot run on the sample at all. */
export async function verify(options: VerifyOptions): Promise<VerifyReport> {
  const bundle = await bundleJob(options.job);
  const jobs = await (bundle.kind === "job" ? verifyAlone : verifySteps)(await openBundle(bundle), options);
  if (jobs.every(({ records }) => records === 0))
    throw new UsageError("The input has no records to verify the job on.");
  return { passed: jobs.every(({ finding }) => finding === undefined), jobs };
}

async function verifyAlone({ fresh }: FreshModules, options: VerifyOptions): Promise<JobVerdict[]> {
  const load = async () => (await fresh()).jobs[0];
  const job = await load();
  const inputs = pathsByName(options.input, "input", Object.keys(inputsOf(job.declaration)));
  const side = pathsByName(options.side, "side input", Object.keys(job.declaration.side ?? {}));
  const step = { ...options, stored: storeParams(job, options), job: 0, inputs, side };
  const subject = await subjectOf(job, load, step, options);
  return [(await verifyJob(subject)).verdict];
}

async function verifySteps({ fresh }: FreshModules, options: VerifyOptions): Promise<JobVerdict[]> {
  const loaded = await fresh();
  const pipeline = checkPipeline(loaded.pipeline);
  const pathsIn = (named: Record<string, { paths: string[] }>) => mapValues(named, ({ paths }) => paths);
  const request = {
    input: pathsIn(pathsByName(options.input, "input", pipeline.inputs ?? [MAIN_INPUT])),
    side: pathsIn(pathsByName(options.side, "side input", pipeline.side ?? [])),
    params: storeParams(withDecoder(pipeline), options),
    cwd: process.cwd(),
  };
  return verifyPipeline(loaded, request, (step) => {
    const load = async () => (await fresh()).jobs[step.job];
    const job = loaded.jobs[step.job];
    const reducers = reducersOf(job, step.reducers, options.reducers);
    return subjectOf(job, load, { ...step, reducers }, options);
  });
}

function pathsByName(given: Locations | undefined, kind: string, names: readonly string[]) {
  const paths = byName(given, kind, names, kind === "input" && names.length === 1 ? names[0] : undefined);
  return Object.fromEntries(names.map((name) => [name, { paths: (paths[name] ?? []).map(absolute) }]));
}

async function subjectOf(
  job: WiredJob,
  load: Subject["load"],
  step: StepSetting,
  options: VerifyOptions,
): Promise<Subject> {
  const { declaration } = job;
  const { encoding } = options;
  hideVariables(envNamesOf(declaration));
  const skipsBadRecords = Boolean(countOf(options.maxBadRecords, "--max-bad-records", 0));
  const request = {
    records: countOf(options.sample, "--sample", 1) ?? DEFAULT_SAMPLE,
    params: paramsOf(job, step.stored),
    exclude: [options.exclude ?? []].flat(),
    encoding,
    skipsBadRecords,
  };
  const records: SampledRecord[][] = [];
  for (const role of ["inputs", "side"] as const) {
    for (const [name, feed] of Object.entries(step[role])) {
      if ("paths" in feed && feed.paths.length === 0) requirePathless(declaration, role, name);
    }
  }
  for (const [input, feed] of Object.entries(step.inputs)) {
    if ("paths" in feed) records.push(await sampleInput(job, input, feed.paths, request));
    else records.push(feed.map((pair) => ({ input, path: input, pair })));
  }
  const maxBadRecords = skipsBadRecords ? Number.MAX_SAFE_INTEGER : 0;
  const { side, stored, reducers } = step;
  return { job, load, records: records.flat(), side, stored, reducers, encoding, maxBadRecords };
}
