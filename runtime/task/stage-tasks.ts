/** Turns a planned stage into its tasks, in the same way for a run and for a test. */
import {
  type JobPlan,
  type KeySample,
  type PlannedStage,
  type Seal,
  sourcesWith,
  type Task,
  type TaskBase,
  type TaskResult,
} from "../job/index.js";

export function sealFor(plan: JobPlan, stage: PlannedStage, resultsOf: (id: string) => readonly TaskResult[]): Seal {
  const from = (sink: PlannedStage["sink"]) => sourcesWith(plan, stage, sink).flatMap(({ id }) => resultsOf(id));
  const samples = from("ranges").map(({ sample }) => sample ?? []);
  return {
    ranges: samples.length > 0 ? chooseRanges(samples, plan.settings.reducers) : undefined,
    mapOutputs: from("shuffle").map(({ mapOutput }) => mapOutput ?? null),
  };
}

export function taskFor(stage: PlannedStage, seal: Seal, base: TaskBase): Task {
  return { mapOutputs: [], ...base, ...seal, ...stage.assignments?.[base.index], stage: stage.kind } as Task;
}

/** The encoded keys, in base64, at which the partitions after the first start. A hot key gets one to itself. */
export function chooseRanges(samples: readonly KeySample[], reducers: number): string[] {
  // As latin1, strings compare as their bytes do.
  const weights = new Map<string, number>();
  let left = 0;
  for (const [encoded, weight] of samples.flat()) {
    const key = atob(encoded);
    weights.set(key, (weights.get(key) ?? 0) + weight);
    left += weight;
  }
  const bounds: string[] = [];
  let filled = 0;
  for (const key of [...weights.keys()].sort()) {
    const weight = weights.get(key) as number;
    const partitionsLeft = reducers - bounds.length;
    if (filled > 0 && partitionsLeft > 1 && filled + weight / 2 > left / partitionsLeft) {
      bounds.push(btoa(key));
      left -= filled;
      filled = 0;
    }
    filled += weight;
  }
  return bounds;
}
