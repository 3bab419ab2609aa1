/** Runs a pipeline's function on the sample, with its steps in memory, and verifies each job the first time it is used. */

import { inputsOf, type JobDeclaration, MAIN_INPUT } from "../../../dsl/job.js";
import type { Dataset, PipelineContext, PipelineDeclaration } from "../../../dsl/pipeline.js";
import type { Input } from "../../../dsl/ports.js";
import { MillraceError, messageOf } from "../../base/index.js";
import { parseChecked } from "../../formats/index.js";
import type { StoredParams, WiredJob } from "../../job/index.js";
import {
  checkStepName,
  countersOf,
  type GivenOptions,
  jobIndexOf,
  type PipelineParams,
  pathsOf,
  stepOptionsOf,
} from "../../pipeline/index.js";
import type { Pair } from "../memory-input.js";
import type { TestResult } from "../types.js";
import { runVaried, type Subject } from "./subject.js";
import { type JobVerdict, verifyJob } from "./verify-job.js";

/** A sample may never meet the condition that ends a loop. */
const MAX_STEPS = 200;

/** An input: paths, or the pairs of earlier steps. */
export type Feed = { readonly paths: readonly string[] } | readonly Pair[];

export interface StepSetting {
  readonly job: number;
  readonly inputs: Readonly<Record<string, Feed>>;
  readonly side: Readonly<Record<string, Feed>>;
  readonly stored: StoredParams;
  readonly reducers?: number;
}

export async function verifyPipeline(
  pipeline: PipelineDeclaration,
  jobs: readonly WiredJob[],
  given: Pick<PipelineContext<unknown, string, string>, "inputs" | "side"> & { readonly params: PipelineParams },
  subjectOf: (step: StepSetting) => Promise<Subject>,
): Promise<JobVerdict[]> {
  const verdicts = new Map<number, JobVerdict>();
  const stop = Symbol("stop");
  const names = new Set<string>();
  const runStep = async (name: string, declaration: JobDeclaration, options: GivenOptions) => {
    checkStepName(name, names);
    if (names.add(name).size > MAX_STEPS) throw stop;
    const job = jobIndexOf(declaration, jobs);
    const { inputs, side, params, reducers } = stepOptionsOf(options);
    const feeds = { inputs: feedsOf(inputsOf(declaration), inputs), side: feedsOf(declaration.side ?? {}, side) };
    const subject = await subjectOf({ job, stored: given.params.forStep(jobs[job], params), reducers, ...feeds });
    if (verdicts.has(job) || subject.records.length === 0) return stepOf(name, declaration, await runVaried(subject));
    const { verdict, plain } = await verifyJob(subject);
    verdicts.set(job, { ...verdict, step: name });
    if (!plain) throw stop;
    return stepOf(name, declaration, plain);
  };
  // One at a time, because a trial may move the clock.
  let last: Promise<unknown> = Promise.resolve();
  const step = (name: string, declaration: JobDeclaration, options: GivenOptions = {}): Promise<unknown> => {
    last = last.then(() =>
      runStep(name, declaration, options).catch((cause) => {
        throw cause === stop ? stop : new MillraceError(`Step "${name}": ${messageOf(cause)}`, { cause });
      }),
    );
    return last;
  };
  const discard = async (dataset: MemoryDataset): Promise<void> => dataset.discard();
  const context = {
    ...given,
    params: given.params.values,
    input: given.inputs[MAIN_INPUT],
    step,
    keep: (_name: string, dataset: MemoryDataset) => dataset.need(),
    discard,
  };
  try {
    await pipeline.run(context as unknown as PipelineContext<never, string, string>);
    await last;
  } catch (error) {
    if (error !== stop) throw error;
  }
  return [...verdicts.values()];
}

class MemoryDataset implements Dataset {
  private state: "held" | "needed" | "discarded" = "held";

  constructor(
    private readonly step: string,
    private readonly held: [unknown, unknown][],
  ) {}

  get pairs(): [unknown, unknown][] {
    if (this.state !== "discarded") return this.held;
    throw new MillraceError(`An output of the step "${this.step}" is used after p.discard.`);
  }

  need(): [unknown, unknown][] {
    const { pairs } = this;
    this.state = "needed";
    return pairs;
  }

  discard(): void {
    if (this.state === "held") this.state = "discarded";
  }

  get records(): number {
    return this.held.length;
  }

  async *[Symbol.asyncIterator](): AsyncGenerator<[unknown, unknown]> {
    yield* await this.toArray();
  }

  async toArray(): Promise<[unknown, unknown][]> {
    return structuredClone(this.need());
  }

  async toMap(): Promise<Map<unknown, unknown>> {
    return new Map(await this.toArray());
  }
}

function stepOf(name: string, job: JobDeclaration, { files, outputs, counters }: TestResult): unknown {
  const named = Object.entries(outputs as Record<string, [unknown, unknown][]>);
  return {
    name,
    output: new MemoryDataset(name, Object.values(files).flat()),
    outputs: Object.fromEntries(named.map(([output, pairs]) => [output, new MemoryDataset(name, pairs)])),
    counters: countersOf(job, counters),
  };
}

function feedsOf(declared: Readonly<Record<string, Input>>, given: object): Record<string, Feed> {
  const feeds = Object.entries(declared).map(([name, port]): [string, Feed] => {
    const sources = [...new Set([(given as Record<string, unknown>)[name] ?? []].flat())];
    if (sources.length === 0 || !sources.every((source) => source instanceof MemoryDataset)) {
      return [name, { paths: sources.flatMap((source) => pathsOf(source, `input "${name}"`, process.cwd())) }];
    }
    const decoded = ([key, value]: Pair, position: number): Pair => [
      parseChecked(port.key, key === null && !port.key.safeParse(null).success ? position : key, "K1"),
      parseChecked(port.value, value, "V1"),
    ];
    return [name, sources.flatMap(({ pairs }) => pairs).map(decoded)];
  });
  return Object.fromEntries(feeds);
}
