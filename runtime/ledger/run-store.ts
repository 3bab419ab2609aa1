/** Where a run's files are in the work directory. docs/internals/runs.md describes each. */

import { childOf, MillraceError, sha256, TransientError } from "../base/index.js";
import type { RunAddress } from "./address.js";
import { type Slot, slotName } from "./attempt.js";
import { Files } from "./files.js";
import { type RunPlan, WORK_FORMAT } from "./plan.js";
import type { RunReport, TaskLog } from "./report.js";

const SUBFOLDERS = ["decisions", "tasks", "data", "logs"] as const;

/** All that is left of a run that has ended. It is written before anything is removed, and serves as a tombstone. */
export interface EndedRun {
  readonly format: typeof WORK_FORMAT;
  readonly nonce: string;
  readonly report: RunReport;
  readonly logs: readonly TaskLog[];
  /** Where a late attempt could still leave something. */
  readonly claims: readonly string[];
}

/** What the tasks of the next stage need from a finished one. */
export interface Seal {
  readonly ranges?: readonly string[];
  readonly mapOutputs?: readonly (string | null)[];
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

  path(first: (typeof SUBFOLDERS)[number] | "plan.json" | "final.json" | "progress.json", ...rest: string[]): string {
    return childOf(this.folder, first, ...rest);
  }

  manifestPath(slot: Slot): string {
    return this.path("tasks", `${slotName(slot)}.won`);
  }

  lossPath(slot: Slot): string {
    return this.path("tasks", `${slotName(slot)}.lost`);
  }

  failurePath(slot: Slot, attemptId: string): string {
    return this.path("tasks", `${slotName(slot)}.failed.${attemptId}`);
  }

  async makeSubfolders(): Promise<void> {
    const storage = await this.files.at(this.folder);
    await Promise.all(SUBFOLDERS.map((name) => storage.makeFolder(this.path(name), { private: true })));
  }

  /** Returns the seal's hash, which is also its name. */
  async publishSeal(seal: Seal): Promise<string> {
    const basis = sha256(JSON.stringify(seal)).slice(0, 16);
    const path = this.path("tasks", `${basis}.seal`);
    if (!(await this.files.publish(path, seal)) && !(await this.files.read(path))) await this.files.write(path, seal);
    return basis;
  }

  async readSeal(basis: string): Promise<Seal> {
    const path = this.path("tasks", `${basis}.seal`);
    const bytes = await this.files.readBytes(path);
    if (!bytes || !sha256(bytes.toString()).startsWith(basis))
      throw new TransientError(`${path} is missing or damaged.`);
    return JSON.parse(bytes.toString());
  }

  /** Whoever has just created something in the run's folder must ask: clean-up may have emptied the place. */
  async hasEnded(): Promise<boolean> {
    return (await this.files.exists(endedPath(this.address))) || !(await this.files.exists(this.path("plan.json")));
  }
}

/** Undefined if there is no such run, or if it has ended and been cleaned up. */
export async function findRun(address: RunAddress, files: Files = new Files()): Promise<RunStore | undefined> {
  const plan = await files.read<RunPlan>(childOf(runFolder(address), "plan.json"));
  const final = plan?.pipeline && (await files.read<RunPlan>(childOf(runFolder(address), "final.json")));
  return plan && new RunStore(address, checkFormat(final ?? plan, address), files);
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
  if (stored.format === WORK_FORMAT) return stored;
  throw new MillraceError(
    `Run ${id} is stored in format ${stored.format}, and this version of Millrace reads format ${WORK_FORMAT}. ` +
      `Use the version that submitted it.`,
  );
}
