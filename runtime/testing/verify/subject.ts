/** A job under verification, and how it is run on records in memory. */

import { showValue } from "../../base/index.js";
import { canonical } from "../../codec/index.js";
import type { WiredJob } from "../../job/index.js";
import type { Pair } from "../memory-input.js";
import { type Given, runInMemory } from "../run-in-memory.js";
import { mappersAlone } from "../stages.js";
import type { TestResult } from "../types.js";
import { onAnotherDay } from "./clock.js";
import { withCombining } from "./combining.js";
import type { Variation } from "./trials.js";

export interface SampledRecord {
  readonly input: string;
  readonly path: string;
  readonly pair: Pair;
}

export interface Subject extends Pick<Given, "side" | "stored" | "encoding" | "maxBadRecords" | "reducers"> {
  readonly job: WiredJob;
  readonly records: readonly SampledRecord[];
  /** The job with its modules' variables as they start. */
  load(): Promise<WiredJob>;
}

export class SplitGroupError extends Error {}

/** With no variation this is the plain run: one map an input, one reducer unless they are fixed, and no combiner. */
export function runVaried(subject: Subject, variation: Variation = {}): Promise<TestResult> {
  const partitions = new Map<string, number>();
  const vary = (job: WiredJob) => watchingGroups(withCombining(job, variation.combining ?? "never"), partitions);
  return run(subject, variation, variation.reducers ?? subject.reducers, vary);
}

/** What the mappers emit, as the main output. */
export async function runMappers(subject: Subject, variation: Variation = {}): Promise<TestResult> {
  const emitted: [unknown, unknown][] = [];
  const result = await run(subject, variation, undefined, (job) => mappersAlone(job, emitted));
  // A retried reducer has seen them all twice.
  return { ...result, output: variation.retried ? emitted.slice(emitted.length / 2) : emitted };
}

function run(
  { job, records, load, ...given }: Subject,
  { maps, retried, anotherDay }: Variation,
  reducers: number | undefined,
  vary: (job: WiredJob) => WiredJob,
): Promise<TestResult> {
  const inputs: Record<string, { files: Record<string, Pair[]> }> = {};
  for (const { input, path, pair } of records) {
    inputs[input] ??= { files: {} };
    inputs[input].files[path] ??= [];
    inputs[input].files[path].push(pair);
  }
  const options = { decoded: true, retried, load: async () => vary(await load()) };
  const start = () => runInMemory(vary(job), { ...given, inputs, maps, reducers }, options);
  return anotherDay ? onAnotherDay(start) : start();
}

function watchingGroups(job: WiredJob, partitions: Map<string, number>): WiredJob {
  const { shuffle } = job;
  const choose = shuffle?.partition;
  if (!shuffle || !choose) return job;
  const partition: typeof choose = (group, reducers, ctx) => {
    const name = canonical(group);
    const chosen = choose(group, reducers, ctx);
    const earlier = partitions.get(name) ?? chosen;
    partitions.set(name, chosen);
    if (earlier === chosen) return chosen;
    throw new SplitGroupError(
      `it sends the group ${showValue(group)} to both reducer ${earlier} and reducer ${chosen}`,
    );
  };
  return { ...job, shuffle: { ...shuffle, partition } };
}
