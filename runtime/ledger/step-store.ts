/** Where one step's files are. docs/internals/runs.md describes each. */

import { childOf, sha256, TransientError } from "../base/index.js";
import type { Seal, StagedFile } from "../job/index.js";
import { type Attempt, type Slot, slotName } from "./attempt.js";
import type { Files } from "./files.js";
import type { PlannedStep } from "./plan.js";
import type { StepReport } from "./report.js";

/** What is known of a step, open or closed. */
export interface StepOutcome {
  readonly position: number;
  readonly report: Omit<StepReport, "name"> & { readonly name?: string };
  readonly notes: readonly string[];
}

/** All that is needed of an intermediate step once it has finished. */
export interface ClosedStep extends StepOutcome {
  readonly files: readonly StagedFile[];
}

export class StepStore {
  constructor(
    readonly files: Files,
    readonly folder: string,
  ) {}

  path(first: "tasks" | "data" | "step.json" | "closed.json", ...rest: string[]): string {
    return childOf(this.folder, first, ...rest);
  }

  manifestPath(slot: Slot): string {
    return this.path("tasks", `${slotName(slot)}.won`);
  }

  lossPath(slot: Slot): string {
    return this.path("tasks", `${slotName(slot)}.lost`);
  }

  failurePath(attempt: Attempt): string {
    return this.path("tasks", `${slotName(attempt)}.failed.${attempt.id}`);
  }

  async makeSubfolders(): Promise<void> {
    const storage = await this.files.at(this.folder);
    for (const name of ["tasks", "data"] as const) await storage.makeFolder(this.path(name), { private: true });
  }

  readPlan(): Promise<PlannedStep | undefined> {
    return this.files.read(this.path("step.json"));
  }

  /** Adds a step to its run. Resolves to the plan that is stored, which may be a rival's. */
  async append(step: PlannedStep): Promise<PlannedStep> {
    await this.makeSubfolders();
    return this.files.agreeOn(this.path("step.json"), step);
  }

  readClosed(): Promise<ClosedStep | undefined> {
    return this.files.read(this.path("closed.json"));
  }

  /** Resolves to the record that is stored, which may be a rival's. */
  close(record: ClosedStep): Promise<ClosedStep> {
    return this.files.agreeOn(this.path("closed.json"), record, { durable: true });
  }

  /** Returns the seal's hash, which is also its name. */
  async publishSeal(seal: Seal): Promise<string> {
    const basis = sha256(JSON.stringify(seal)).slice(0, 16);
    await this.files.agreeOn(this.path("tasks", `${basis}.seal`), seal);
    return basis;
  }

  async readSeal(basis: string): Promise<Seal> {
    const path = this.path("tasks", `${basis}.seal`);
    const text = (await this.files.readBytes(path))?.toString();
    if (!text || !sha256(text).startsWith(basis)) throw new TransientError(`${path} is missing or damaged.`);
    return JSON.parse(text);
  }
}
