/** Runs a pipeline's function on the sample, with its steps in memory, and verifies each job the first time it is used. */

import { inputsOf, MAIN_OUTPUT } from "../../../dsl/job.js";
import type { Input } from "../../../dsl/ports.js";
import { mapValues } from "../../base/index.js";
import { parseChecked } from "../../formats/index.js";
import type { Instance, StoredParams } from "../../job/index.js";
import type { RunRequest } from "../../ledger/index.js";
import { type DatasetContent, inStep, Replay, type StepCall, type StepResult } from "../../pipeline/index.js";
import type { Pair } from "../memory-input.js";
import type { TestResult } from "../types.js";
import { runVaried, type Subject } from "./subject.js";
import { type JobVerdict, verifyJob } from "./verify-job.js";

/** A sample may never meet the condition that ends a loop. */
const MAX_STEPS = 200;
const STOP = Symbol("stop");

/** An input: paths, or the pairs of earlier steps. */
export type InputFeed = { readonly paths: readonly string[] } | readonly Pair[];

export interface StepSetting {
  readonly job: number;
  readonly inputs: Readonly<Record<string, InputFeed>>;
  readonly side: Readonly<Record<string, InputFeed>>;
  readonly stored: StoredParams;
  readonly reducers?: number;
}

export async function verifyPipeline(
  loaded: Instance,
  request: Pick<RunRequest, "input" | "side" | "params" | "cwd">,
  subjectOf: (step: StepSetting) => Promise<Subject>,
): Promise<JobVerdict[]> {
  const verdicts = new Map<number, JobVerdict>();
  const runStep = async (call: StepCall): Promise<StepResult> => {
    const { name, position, job, jobIndex, params, reducers, ...edges } = call;
    if (position >= MAX_STEPS) throw STOP;
    const inputs = feedsOf(inputsOf(job.declaration), edges.inputs);
    const side = feedsOf(job.declaration.side ?? {}, edges.side);
    const subject = await subjectOf({ job: jobIndex, stored: params, reducers, inputs, side });
    if (verdicts.has(jobIndex) || subject.records.length === 0) return resultOf(await runVaried(subject));
    const { verdict, plain } = await verifyJob(subject);
    verdicts.set(jobIndex, { ...verdict, step: name });
    if (!plain) throw STOP;
    return resultOf(plain);
  };
  // One at a time, because a trial may move the clock.
  let queue: Promise<unknown> = Promise.resolve();
  const inTurn = (call: StepCall): Promise<StepResult> => {
    const result = queue.then(() => runStep(call));
    queue = result;
    return result;
  };
  try {
    const { last } = await new Replay(loaded, request, inTurn).run();
    if (!("datasets" in last)) await inTurn(last).catch((error) => Promise.reject(inStep(last, error)));
  } catch (error) {
    if (error !== STOP) throw error;
  }
  return [...verdicts.values()];
}

function resultOf({ files, outputs, counters }: TestResult): StepResult {
  const named = outputs as Record<string, [unknown, unknown][]>;
  const contentOf = (output: string): DatasetContent => {
    const pairs = output === MAIN_OUTPUT ? Object.values(files).flat() : named[output];
    return { records: pairs.length, files: [], blocks: () => [structuredClone(pairs)], async remove() {} };
  };
  return { counters, contentOf };
}

function feedsOf(declared: Readonly<Record<string, Input>>, edges: StepCall["inputs"]): Record<string, InputFeed> {
  return mapValues(edges, ({ paths, datasets }, name) => {
    const { key: keys, value: values } = declared[name];
    const decoded = ([key, value]: Pair, position: number): Pair => [
      parseChecked(keys, key === null && !keys.safeParse(null).success ? position : key, "K1"),
      parseChecked(values, value, "V1"),
    ];
    const pairs = datasets.flatMap(({ content }) => [...(content.blocks() as Iterable<Pair[]>)].flat());
    return datasets.length === 0 ? { paths } : pairs.map(decoded);
  });
}
