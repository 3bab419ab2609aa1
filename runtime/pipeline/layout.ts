/** Where a pipeline keeps its steps. Each is a run of its own, in a work directory inside the pipeline's folder. */
import { createHash } from "node:crypto";
import type { RunAddress } from "../run/driver.js";
import type { RunStore } from "../run/run-store.js";
import { childOf } from "../storage/location.js";

/** A step's name as it appears in file names and before its tasks' ids. */
export function labelOf(step: string): string {
  return step.replace(/[^\w-]+/g, "_").slice(0, 60);
}

export function stepAddress(pipeline: RunStore, step: string): RunAddress {
  const id = `step-${labelOf(step)}-${createHash("sha256").update(step).digest("hex").slice(0, 12)}`;
  return { workDir: childOf(pipeline.folder, "steps"), id };
}

/** Holds what each step was asked to do. */
export function callsFolder(pipeline: RunStore): string {
  return childOf(pipeline.folder, "steps", "calls");
}

export function outputFolder(pipeline: RunStore, step: string, output: string): string {
  return childOf(pipeline.folder, "steps", "outputs", stepAddress(pipeline, step).id, `to-${output}`);
}
