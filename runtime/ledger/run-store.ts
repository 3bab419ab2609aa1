/** Where a run's files are in the work directory. docs/internals/runs.md describes each. */

import { childOf, MillraceError } from "../base/index.js";
import type { RunAddress } from "./address.js";
import { Files } from "./files.js";
import { type Format1Plan, fromFormat1 } from "./format-1.js";
import { type RunPlan, WORK_FORMAT } from "./plan.js";
import type { RunReport, TaskLog } from "./report.js";
import { StepStore } from "./step-store.js";

const SUBFOLDERS = ["decisions", "tasks", "data", "logs"] as const;

/** All that is left of a run that has ended. It is written before anything is removed, and serves as a tombstone. */
export interface EndedRun {
  readonly format: number;
  readonly nonce: string;
  readonly report: RunReport;
  readonly logs: readonly TaskLog[];
  /** Where a late attempt could still leave something. */
  readonly claims: readonly string[];
}

export function runsFolder(workDir: string): string {
  return childOf(workDir, "runs");
}

export function endedFolder(workDir: string): string {
  return childOf(workDir, "ended");
}

export function runFolder({ workDir, id }: RunAddress): string {
  return childOf(runsFolder(workDir), id);
}

export function endedPath({ workDir, id }: RunAddress): string {
  return childOf(endedFolder(workDir), `${id}.json`);
}

export class RunStore {
  readonly address: RunAddress;
  readonly plan: RunPlan;
  readonly files: Files;
  readonly folder: string;

  constructor(address: RunAddress, plan: RunPlan, files: Files) {
    this.address = { workDir: address.workDir, id: address.id };
    this.plan = plan;
    this.files = files;
    this.folder = runFolder(address);
  }

  path(first: (typeof SUBFOLDERS)[number] | "plan.json" | "progress.json", ...rest: string[]): string {
    return childOf(this.folder, first, ...rest);
  }

  /** Holds the folders of the steps that have names. */
  get stepsFolder(): string {
    return childOf(this.codeFolder, "steps");
  }

  step(id: string): StepStore {
    return new StepStore(this.files, id === "" ? this.codeFolder : childOf(this.stepsFolder, id));
  }

  /** The run as the code of an earlier revision had it. */
  withCode(codeRevision: number): RunStore {
    return new RunStore(this.address, { ...this.plan, codeRevision }, this.files);
  }

  /** The run with the latest revision of its plan. */
  async latest(): Promise<RunStore> {
    const next = await findRun(this.address, this.files, this.plan.revision + 1);
    return next?.plan.nonce === this.plan.nonce ? next.latest() : this;
  }

  /** Publishes the plan's next revision, and resolves to the run with it. That may be a rival's. */
  async revise(plan: RunPlan): Promise<RunStore> {
    const revision = this.plan.revision + 1;
    const stored = await this.files.agreeOn(planPath(this.address, revision), { ...plan, revision }, { durable: true });
    return new RunStore(this.address, stored, this.files);
  }

  async makeSubfolders(): Promise<void> {
    const storage = await this.files.at(this.folder);
    await Promise.all(SUBFOLDERS.map((name) => storage.makeFolder(this.path(name), { private: true })));
  }

  /** Check this after publishing a file: the name may have been free only because clean-up had removed the winner. */
  async hasEnded(): Promise<boolean> {
    return (await this.files.exists(endedPath(this.address))) || !(await this.files.exists(this.path("plan.json")));
  }

  /** Where the tasks of the run's present code keep their files. */
  private get codeFolder(): string {
    return this.plan.codeRevision === 0 ? this.folder : childOf(this.folder, `code-${this.plan.codeRevision}`);
  }
}

function planPath(address: RunAddress, revision: number): string {
  return childOf(runFolder(address), revision === 0 ? "plan.json" : `plan.${revision}.json`);
}

/** With the latest plan, or the one of `revision`. Undefined if there is no such run, or it has been cleaned up. */
export async function findRun(
  address: RunAddress,
  files: Files = new Files(),
  revision?: number,
): Promise<RunStore | undefined> {
  const stored = await files.read<RunPlan | Format1Plan>(planPath(address, revision ?? 0));
  if (!stored) return undefined;
  const final =
    stored.format === 1 ? await files.read<Format1Plan>(childOf(runFolder(address), "final.json")) : undefined;
  const plan = stored.format === 1 ? fromFormat1(stored, address.workDir, final) : checkFormat(stored, address);
  const store = new RunStore(address, plan, files);
  return revision === undefined ? store.latest() : store;
}

export async function findEnded(address: RunAddress, files: Files = new Files()): Promise<EndedRun | undefined> {
  const ended = await files.read<EndedRun>(endedPath(address));
  return ended && checkFormat(ended, address);
}

/** For a folder that has no readable plan. A user may keep a `runs/` of their own where the work directory is. */
export async function looksLikeRun(address: RunAddress, files: Files): Promise<boolean> {
  const names = await files.names(runFolder(address));
  return SUBFOLDERS.every((name) => names.includes(name));
}

function checkFormat<Stored extends { readonly format: number }>(stored: Stored, { id }: RunAddress): Stored {
  if (stored.format <= WORK_FORMAT) return stored;
  throw new MillraceError(
    `Run ${id} is stored in format ${stored.format}, and this version of Millrace reads up to format ${WORK_FORMAT}. ` +
      `Use the version that submitted it.`,
  );
}
