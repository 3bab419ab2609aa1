/** One pass through a pipeline's function. Steps that finished in an earlier pass answer at once. */
import { inputsOf, type JobDeclaration, MAIN_INPUT, MAIN_OUTPUT, outputsOf } from "../../dsl/job.js";
import type { PipelineContext, PipelineInput, Step } from "../../dsl/pipeline.js";
import { childOf, eachLimited, MillraceError, showValue } from "../base/index.js";
import type { Instance } from "../job/index.js";
import type { PipelinePlan, RunPlan, RunReport, RunStore } from "../ledger/index.js";
import type { StepRequest } from "../schedule/index.js";
import { type FinishedStep, StepOutput } from "./dataset.js";
import { checkPipeline } from "./declaration.js";
import { edgesOf } from "./edges.js";
import { checkKept, planDelivery } from "./final-plan.js";
import { callsFolder, outputFolder, stepAddress } from "./layout.js";
import { PipelineParams } from "./params.js";
import { checkStepName, countersOf, type GivenOptions, jobIndexOf, stepOptionsOf } from "./step-call.js";
import { diverged, type RecordedCall, type StepCall, storeStep } from "./store-step.js";

const MAX_STEPS = 10_000;

export interface ReplayHooks {
  drive(request: StepRequest): Promise<RunReport>;
  /** Stops the run. A step's failure cannot be caught, because a replay might not meet it again. */
  fail(error: unknown): void;
}

export class Replay {
  private readonly plan: PipelinePlan;
  private readonly params: PipelineParams;
  private readonly steps = new Map<string, Promise<FinishedStep>>();
  private readonly kept = new Map<string, StepOutput>();

  constructor(
    private readonly store: RunStore,
    private readonly loaded: Instance,
    private readonly hooks: ReplayHooks,
  ) {
    this.plan = store.plan.pipeline as PipelinePlan;
    this.params = new PipelineParams(checkPipeline(loaded.pipeline), store.plan.settings.params);
  }

  /** Resolves to the plan that delivers what the function returned. */
  async run(): Promise<RunPlan> {
    const { store } = this;
    const pipeline = checkPipeline(this.loaded.pipeline);
    await (await store.files.at(store.folder)).makeFolder(callsFolder(store), { private: true });
    const context = {
      input: pipeline.inputs ? undefined : { paths: this.plan.inputs[MAIN_INPUT] ?? [] },
      inputs: asInputs(this.plan.inputs),
      side: asInputs(this.plan.side),
      params: this.params.values,
      step: (name: string, job: JobDeclaration, options: GivenOptions) => this.step(name, job, options),
      keep: (name: string, dataset: unknown) => this.keep(name, outputOf(dataset, "p.keep takes")),
      discard: (dataset: unknown) => this.discard(outputOf(dataset, "p.discard takes")),
    };
    const returned = await pipeline.run(context as unknown as PipelineContext<never, string, string>);
    const result = returned instanceof StepOutput ? returned : (returned as Partial<Step> | undefined)?.output;
    if (!(result instanceof StepOutput) || result.output !== MAIN_OUTPUT) {
      throw new MillraceError("The pipeline's function must return a step, as in: return p.step(…).");
    }
    let finished: FinishedStep[] = [];
    while (finished.length < this.steps.size) finished = await Promise.all(this.steps.values());
    await this.refuseSkippedSteps();
    return planDelivery(store, result.step, this.kept, finished);
  }

  private async step(name: string, job: JobDeclaration, options: GivenOptions = {}): Promise<Step> {
    const caller = new Error("");
    try {
      const call = this.callOf(name, job, options);
      const finishing = this.runStep(call);
      this.steps.set(name, finishing);
      for (const { readers } of [...call.inputs.datasets, ...call.side.datasets]) readers.push(finishing);
      const { datasets, report } = await finishing;
      const { [MAIN_OUTPUT]: output, ...outputs } = datasets;
      return { name, output, outputs, counters: countersOf(job, report.counters) };
    } catch (error) {
      const located = error instanceof MillraceError && { cause: error.cause ?? caller };
      this.hooks.fail(located ? new MillraceError(`Step ${showValue(name)}: ${error.message}`, located) : error);
      return new Promise(() => {});
    }
  }

  private callOf(name: string, declaration: JobDeclaration, options: GivenOptions): StepCall {
    checkStepName(name, this.steps);
    if (this.steps.size === MAX_STEPS) throw new MillraceError(`A run has at most ${MAX_STEPS} steps.`);
    const jobIndex = jobIndexOf(declaration, this.loaded.jobs);
    const { inputs, side, params, ...sizes } = stepOptionsOf(options);
    const { cwd } = this.plan;
    return {
      name,
      position: this.steps.size,
      job: this.loaded.jobs[jobIndex],
      jobIndex,
      inputs: edgesOf("input", inputsOf(declaration), inputs, cwd),
      side: edgesOf("side input", declaration.side ?? {}, side, cwd),
      params: this.params.forStep(this.loaded.jobs[jobIndex], params),
      ...sizes,
    };
  }

  private async runStep(call: StepCall): Promise<FinishedStep> {
    const { name, job, jobIndex, params } = call;
    const fresh = await storeStep(this.store, call);
    const report = await this.hooks.drive({ step: name, fresh });
    const step: FinishedStep = { name, job, jobIndex, params, report, datasets: {} };
    for (const output of Object.keys(outputsOf(job.declaration))) {
      step.datasets[output] = new StepOutput(step, output, outputFolder(this.store, name, output));
    }
    return step;
  }

  private keep(name: string, dataset: StepOutput): void {
    checkKept(name, dataset, this.kept);
    this.kept.set(name, dataset);
    dataset.usable().needed = true;
  }

  private async discard(dataset: StepOutput): Promise<void> {
    if (dataset.needed) return;
    dataset.discarded = true;
    await Promise.all(dataset.readers);
    await eachLimited(await dataset.files(), ({ name }) => this.store.files.remove(childOf(dataset.folder, name)));
  }

  private async refuseSkippedSteps(): Promise<void> {
    const { store } = this;
    const asked = new Set([...this.steps.keys()].map((name) => stepAddress(store, name).id));
    const skipped = (await store.files.names(callsFolder(store))).find(
      (id) => /^step-[\w-]+$/.test(id) && !asked.has(id),
    );
    if (skipped === undefined) return;
    const call = await store.files.read<RecordedCall>(childOf(callsFolder(store), skipped));
    throw diverged(`it no longer asks for the step ${showValue(call?.name ?? skipped)}`);
  }
}

function asInputs(paths: PipelinePlan["inputs"]): Record<string, PipelineInput> {
  return Object.fromEntries(Object.entries(paths).map(([name, paths]) => [name, { paths }]));
}

function outputOf(dataset: unknown, rule: string): StepOutput {
  if (dataset instanceof StepOutput) return dataset;
  throw new MillraceError(`${rule} an output of a step, such as step.output.`);
}
