/** One pass through a pipeline's function, for a run or for `verify`. A runner says how a step gets done. */

import { setImmediate } from "node:timers/promises";
import { inputsOf, type JobDeclaration, MAIN_INPUT, MAIN_OUTPUT } from "../../dsl/job.js";
import type { PipelineContext, Step } from "../../dsl/pipeline.js";
import { type Counters, MillraceError, mapValues } from "../base/index.js";
import type { Instance } from "../job/index.js";
import type { RunRequest } from "../ledger/index.js";
import { safePath } from "../task/index.js";
import { type DatasetContent, datasetsIn, type FinishedStep, type StepCall, StepOutput } from "./dataset.js";
import { checkPipeline } from "./declaration.js";
import { edgesOf } from "./edges.js";
import { PipelineParams } from "./params.js";
import { checkStepName, countersOf, type GivenOptions, inStep, jobIndexOf, stepOptionsOf } from "./step-call.js";
import { TailCalls } from "./tail-calls.js";

const MAX_STEPS = 10_000;

export interface StepResult {
  readonly counters: Counters;
  contentOf(output: string): DatasetContent;
}

/** What the function came to. */
export interface Returned {
  /** The step whose outputs are the run's. If the function did not wait for it, it has not been run. */
  readonly last: FinishedStep | StepCall;
  readonly kept: ReadonlyMap<string, StepOutput>;
  readonly finished: readonly FinishedStep[];
}

export class Replay {
  private readonly params: PipelineParams;
  private readonly steps = new Map<string, Promise<FinishedStep>>();
  private readonly kept = new Map<string, StepOutput>();
  private readonly tail = new TailCalls();
  private returned?: Promise<unknown>;
  private unfinished = 0;
  /** These end the pass without the function. It cannot catch a step's failure, which a replay might not meet again. */
  private fail: (error: unknown) => void = () => {};
  private returnUnrun: (call: StepCall) => void = () => {};

  constructor(
    private readonly loaded: Instance,
    private readonly request: Pick<RunRequest, "input" | "side" | "params" | "cwd">,
    private readonly runStep: (call: StepCall) => Promise<StepResult>,
  ) {
    this.params = new PipelineParams(checkPipeline(loaded.pipeline), request.params);
  }

  async run(): Promise<Returned> {
    const ended = new Promise<FinishedStep | StepCall>((resolve, reject) => {
      this.fail = reject;
      this.returnUnrun = resolve;
      this.callFunction().then(resolve, reject);
    });
    const last = await ended.finally(() => this.tail.stop());
    if (!("datasets" in last)) this.steps.delete(last.name);
    return { last, kept: this.kept, finished: await Promise.all(this.steps.values()) };
  }

  private async callFunction(): Promise<FinishedStep> {
    const pipeline = checkPipeline(this.loaded.pipeline);
    const { input, side } = this.request;
    const context = {
      input: pipeline.inputs ? undefined : { paths: input[MAIN_INPUT] ?? [] },
      inputs: mapValues(input, (paths) => ({ paths })),
      side: mapValues(side, (paths) => ({ paths })),
      params: this.params.values,
      step: (name: string, job: JobDeclaration, options: GivenOptions = {}) => this.step(name, job, options),
      keep: (name: string, dataset: unknown) => this.keep(name, outputOf(dataset, "p.keep takes")),
      discard: (dataset: unknown) => outputOf(dataset, "p.discard takes").discard(),
    };
    const running = pipeline.run(context as unknown as PipelineContext<never, string, string>);
    // Waited for through a promise of its own, so that any other waiter of `running` shows.
    this.returned = (async () => running)();
    const returned = await this.returned;
    const result = returned instanceof StepOutput ? returned : (returned as Partial<Step> | undefined)?.output;
    if (!(result instanceof StepOutput) || result.output !== MAIN_OUTPUT) {
      throw new MillraceError("The pipeline's function must return a step, as in: return p.step(…).");
    }
    while (this.unfinished > 0) await Promise.all(this.steps.values());
    return result.step;
  }

  private step(name: string, job: JobDeclaration, options: GivenOptions): Promise<Step> {
    const caller = new Error("");
    const promise: Promise<Step> = (async () => {
      try {
        const call = { ...this.callOf(name, job, options), caller };
        const finishing = this.finish(call, () => this.tail.leadsOnlyTo(promise, this.returned));
        this.steps.set(name, finishing);
        for (const { readers } of datasetsIn(call)) readers.push(finishing);
        const { datasets, counters } = await finishing;
        const { [MAIN_OUTPUT]: output, ...outputs } = datasets;
        return { name, output, outputs, counters: counters as Step["counters"] };
      } catch (error) {
        this.fail(inStep({ name, caller }, error));
        return new Promise<never>(() => {});
      }
    })();
    return promise;
  }

  private async finish(call: StepCall, isTailCall: () => boolean): Promise<FinishedStep> {
    this.unfinished++;
    // By the next turn, the function has either awaited the step or returned it.
    await setImmediate();
    if (isTailCall() && this.unfinished === 1) {
      this.returnUnrun(call);
      return new Promise(() => {});
    }
    const { counters, contentOf } = await this.runStep(call);
    const step: FinishedStep = { ...call, counters: countersOf(call.job.declaration, counters), datasets: {} };
    for (const output of Object.keys(call.job.outputs))
      step.datasets[output] = new StepOutput(step, output, contentOf(output));
    this.unfinished--;
    return step;
  }

  private callOf(name: string, declaration: JobDeclaration, options: GivenOptions): Omit<StepCall, "caller"> {
    checkStepName(name, this.steps);
    if (this.steps.size === MAX_STEPS) throw new MillraceError(`A run has at most ${MAX_STEPS} steps.`);
    const jobIndex = jobIndexOf(declaration, this.loaded.jobs);
    const job = this.loaded.jobs[jobIndex];
    const { inputs, side, params, ...sizes } = stepOptionsOf(options);
    const { cwd } = this.request;
    return {
      name,
      position: this.steps.size,
      job,
      jobIndex,
      inputs: edgesOf("input", inputsOf(job.declaration), inputs, cwd),
      side: edgesOf("side input", job.declaration.side ?? {}, side, cwd),
      params: this.params.forStep(job, params),
      ...sizes,
    };
  }

  private keep(name: string, dataset: StepOutput): void {
    if (typeof name !== "string" || safePath([name, "part"]) !== `${name}/part` || this.kept.has(name)) {
      throw new MillraceError(`p.keep takes a plain folder name that it has not had before, and not "${name}".`);
    }
    const { commit, discards } = dataset.step.job.outputs[dataset.output].format;
    if (commit || discards) throw new MillraceError(`p.keep("${name}") takes only an output that is written to files.`);
    this.kept.set(name, dataset.need());
  }
}

function outputOf(dataset: unknown, rule: string): StepOutput {
  if (dataset instanceof StepOutput) return dataset;
  throw new MillraceError(`${rule} an output of a step, such as step.output.`);
}
