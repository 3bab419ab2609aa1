/** Where a pipeline keeps its steps. Each is a run of its own, in a work directory inside the pipeline's folder. */
import { childOf, sha256 } from "../base/index.js";
import type { RunAddress, RunStore } from "../ledger/index.js";

/** A step's name as it appears in file names and before its tasks' ids. One that had to be altered gets a hash. */
export function labelOf(step: string): string {
  const label = step.replace(/[^\w-]+/g, "_").slice(0, 60);
  return label === step ? label : `${label}-${sha256(step).slice(0, 8)}`;
}

export function stepAddress(pipeline: RunStore, step: string): RunAddress {
  const id = `step-${labelOf(step)}-${sha256(step).slice(0, 12)}`;
  return { workDir: childOf(pipeline.folder, "steps"), id };
}

/** Holds what each step was asked to do, and which files the first reader of each input found. */
export function callsFolder(pipeline: RunStore): string {
  return childOf(pipeline.folder, "steps", "calls");
}

export function outputFolder(pipeline: RunStore, step: string, output: string): string {
  return childOf(pipeline.folder, "steps", "outputs", stepAddress(pipeline, step).id, `to-${output}`);
}
