import { dirname, normalize } from "node:path";
import { LocalCopies } from "./local-copies.js";
import type { Load, Work } from "./messages.js";
import { OrphanGuard } from "./orphan-guard.js";
import { currentProfile, type ProcessProfile } from "./profile.js";
import { type TaskHost, TaskProcess, type WorkEnd, type WorkHooks } from "./task-process.js";
import { sweepTemporaryFolders, TemporaryFolder } from "./temporary-folder.js";

/** A process that has served a run and had no work for this long is ended. */
const IDLE_MS = 5000;

/** What a process must be, to do a piece of work. */
export interface Tenant extends Load {
  /** A process serves one group of runs, and then exits. */
  readonly group: string;
  readonly profile: ProcessProfile;
}

export interface PoolHooks extends WorkHooks {
  /** Asks for a process that has done no work. */
  readonly fresh?: boolean;
  /** An existing local folder in which to spill. The system's temporary folder by default. */
  readonly scratchRoot?: string;
  /** Called when the work has its slot. */
  onStart?(): void;
}

/** Runs at most `slots` pieces of work at once, each in a forked process, and the rest in order of arrival. */
export class TaskPool {
  readonly slots: number;
  private readonly temporary = new TemporaryFolder();
  private readonly swept = sweepTemporaryFolders();
  readonly copies = new LocalCopies(this.temporary);
  private readonly guard = new OrphanGuard(this.temporary.path);
  private readonly processes = new Set<TaskHost>();
  private readonly resting = new Map<TaskHost, NodeJS.Timeout | undefined>();
  private readonly scratch = new Map<TaskHost, string>();
  private readonly waiting = new Set<() => void>();
  private readonly start: (profile: ProcessProfile) => TaskHost;
  private busy = 0;
  private closed = false;

  /** `start` takes the place of forking a process. */
  constructor(options: { readonly slots: number; readonly start?: (profile: ProcessProfile) => TaskHost }) {
    this.slots = options.slots;
    this.start = options.start ?? ((profile) => new TaskProcess(profile, this.slots, this.guard));
  }

  /** The slots that have no work. */
  get idle(): number {
    return this.slots - this.busy;
  }

  /** Starts processes in advance, until `count` have no bundle loaded or every slot has a process. */
  warm(profile: ProcessProfile = currentProfile(), count: number = this.slots): void {
    const blank = [...this.resting.keys()].filter((child) => child.owner === undefined).length;
    const wanted = this.closed ? 0 : Math.min(count - blank, this.idle - this.resting.size);
    for (let started = 0; started < wanted; started++) this.resting.set(this.fork(profile), undefined);
  }

  /** Makes the unused processes preload a bundle while its run is still being planned. */
  preload(tenant: Tenant): void {
    for (const child of this.resting.keys()) if (isBlankFor(child, tenant)) load(child, tenant);
  }

  /** `work` is given the process's scratch folder. */
  async perform(tenant: Tenant, work: (scratchFolder: string) => Work, hooks: PoolHooks): Promise<WorkEnd> {
    if (!(await this.takeSlot(hooks.signal))) return { stopped: true };
    let child: TaskHost | undefined;
    let succeeded = false;
    try {
      if (this.closed || hooks.signal?.aborted) return { stopped: true };
      child = this.processFor(tenant, hooks.fresh);
      hooks.onStart?.();
      const end = await child.perform(work(this.scratchOf(child, hooks.scratchRoot)), hooks);
      succeeded = "result" in end;
      return this.closed && !succeeded ? { stopped: true } : end;
    } finally {
      if (child && succeeded && child.alive) this.rest(child);
      else child?.kill();
      this.copies.unpin(hooks.signal);
      this.freeSlot();
    }
  }

  /** Ends the idle processes of a group of runs, and removes its copies of side inputs. */
  release(group: string): void {
    this.copies.release(group);
    for (const child of this.resting.keys()) if (child.owner?.startsWith(`${group} `)) this.dismiss(child);
  }

  /** Kills every process, and resolves when they have gone. */
  async close(): Promise<void> {
    this.closed = true;
    this.copies.release();
    for (const child of this.processes) this.dismiss(child);
    await Promise.all([...this.processes].map((child) => child.exited));
    this.guard.close();
    this.temporary.remove();
    await this.swept;
  }

  private takeSlot(signal?: AbortSignal): boolean | Promise<boolean> {
    if (signal?.aborted) return false;
    if (this.busy < this.slots) {
      this.busy++;
      return true;
    }
    return new Promise((resolve) => {
      const leave = (): void => resolve(!this.waiting.delete(enter));
      const enter = (): void => {
        signal?.removeEventListener("abort", leave);
        resolve(true);
      };
      signal?.addEventListener("abort", leave, { once: true });
      this.waiting.add(enter);
    });
  }

  private freeSlot(): void {
    const [next] = this.waiting;
    if (!next) this.busy--;
    else if (this.waiting.delete(next)) next();
  }

  private processFor(tenant: Tenant, fresh = false): TaskHost {
    const resting = [...this.resting.keys()].filter((child) => child.alive);
    const own = resting.filter((child) => child.owner === ownerOf(tenant) && !(fresh && this.scratch.has(child)));
    // The latest to rest has the warmest code.
    const child = own.at(-1) ?? resting.find((other) => isBlankFor(other, tenant)) ?? this.fork(tenant.profile);
    this.wake(child);
    // Two runs that take turns in a slot each keep a process, so that neither starts one for every task.
    if (this.resting.size + this.busy > 2 * this.slots) this.dismiss([...this.resting.keys()][0]);
    if (child.owner === undefined) load(child, tenant);
    return child;
  }

  private fork(profile: ProcessProfile): TaskHost {
    const child = this.start(profile);
    this.processes.add(child);
    void child.exited.then(() => {
      this.wake(child);
      this.processes.delete(child);
      const folder = this.scratch.get(child);
      this.scratch.delete(child);
      if (folder) this.temporary.removeScratch(folder);
    });
    return child;
  }

  /** The process may last have served another run of its group, under another root. */
  private scratchOf(child: TaskHost, root: string = this.temporary.path): string {
    const known = this.scratch.get(child);
    if (known && dirname(known) === normalize(root)) return known;
    if (known) this.temporary.removeScratch(known);
    const folder = this.temporary.makeScratch(root);
    this.scratch.set(child, folder);
    return folder;
  }

  private rest(child: TaskHost): void {
    this.resting.set(child, setTimeout(() => this.dismiss(child), IDLE_MS).unref());
  }

  private wake(child: TaskHost): void {
    clearTimeout(this.resting.get(child));
    this.resting.delete(child);
  }

  private dismiss(child: TaskHost): void {
    this.wake(child);
    child.kill();
  }
}

function ownerOf({ group, hash, profile }: Tenant): string {
  return `${group} ${hash} ${profileKey(profile)}`;
}

function profileKey({ memory, timeZone, locale }: ProcessProfile): string {
  return `${memory} ${timeZone} ${locale}`;
}

function isBlankFor(child: TaskHost, tenant: Tenant): boolean {
  return child.owner === undefined && profileKey(child.profile) === profileKey(tenant.profile);
}

function load(child: TaskHost, tenant: Tenant): void {
  const { code, hash, kind, environment } = tenant;
  child.load(ownerOf(tenant), { code, hash, kind, environment });
}
