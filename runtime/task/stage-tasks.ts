/** Turns a planned stage into its tasks, in the same way for a run and for a test. */

import {
  type JobPlan,
  type PlannedStage,
  type Seal,
  sourcesWith,
  type Task,
  type TaskBase,
  type TaskResult,
} from "../job/index.js";
import { chooseRanges } from "./choose-ranges.js";
import { sealForFlow } from "./flow/seal.js";

export function sealFor(plan: JobPlan, stage: PlannedStage, resultsOf: (id: string) => readonly TaskResult[]): Seal {
  if (stage.flow) return sealForFlow(plan, stage, resultsOf);
  const from = (sink: PlannedStage["sink"]) => sourcesWith(plan, stage, sink).flatMap(({ id }) => resultsOf(id));
  const samples = from("ranges").map(({ sample }) => sample ?? []);
  return {
    ranges: samples.length > 0 ? chooseRanges(samples, plan.settings.reducers) : undefined,
    mapOutputs: from("shuffle").map(({ mapOutput }) => mapOutput ?? null),
  };
}

export function taskFor(stage: PlannedStage, seal: Seal, base: TaskBase): Task {
  const { portions, ...shared } = seal.flow ?? { exchanges: {}, tables: [], filters: [], firstPart: 0 };
  const flow = stage.flow && { id: stage.id, planned: stage.flow, seal: shared, portion: portions?.[base.index] };
  return { mapOutputs: [], ...base, ...seal, flow, ...stage.assignments?.[base.index], stage: stage.kind } as Task;
}
