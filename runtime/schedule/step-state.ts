/** What storage says of a run's tasks: reads the winners, seals finished stages, and records what is lost. */

import { eachLimited, isLocal } from "../base/index.js";
import { restaged } from "../commit/index.js";
import { taskId } from "../job/index.js";
import {
  type FailedAttempt,
  type Manifest,
  type RunStore,
  type Seal,
  type StageName,
  slotName,
  stagesOf,
} from "../ledger/index.js";
import { chooseRanges } from "../plan/index.js";
import { Stage, type TaskState } from "./stage-state.js";
import type { Timeline } from "./timeline.js";

export const FIRST_BASIS = "plan";
const MAX_REMAKES = 3;
/**
 * Large files are flushed in the background, which leaves little for the commit to wait for. Small ones wait for each
 * other: a flush holds up the tasks that are creating files in the same folder.
 */
const EARLY_FLUSH_BYTES = 2 ** 20;
const MAX_UNFLUSHED = 2000;
/** As many as Node has threads for. */
const FLUSHES_AT_ONCE = 4;

export class Results {
  /** The finished stages, and last the one that is running. */
  readonly stages: Stage[] = [];
  /** Stages that a loss has undone. Their attempts are of no use. */
  readonly abandoned: Stage[] = [];
  private readonly store: RunStore;
  private readonly session: number;
  private readonly claim: string;
  private readonly timeline: Timeline;
  /** Map outputs that one reducer could not read, though they exist. */
  private readonly suspects = new Set<string>();
  private readonly unsound = new Set<Manifest>();
  private readonly unflushed: Manifest[] = [];
  private flushing: Promise<unknown> = Promise.resolve();

  constructor(store: RunStore, session: number, claim: string, timeline: Timeline) {
    this.store = store;
    this.session = session;
    this.claim = claim;
    this.timeline = timeline;
  }

  get current(): Stage {
    return this.stages[this.stages.length - 1];
  }

  /** The stages whose counters and files are the run's. */
  get counted(): Stage[] {
    return this.stages.filter(({ name }) => name !== "sample");
  }

  /** Moves past the stages that are complete. True when all are, and their files are safe on disk. */
  async advance(): Promise<boolean> {
    const names = stagesOf(this.store.plan);
    if (this.stages.length === 0) await this.enter(names[0], FIRST_BASIS);
    while (this.current.complete && this.stages.length < names.length) {
      await this.enter(names[this.stages.length], await this.store.publishSeal(this.sealOf(this.current)));
    }
    if (!this.current.complete) return false;
    await this.flush();
    let sound = true;
    for (const stage of [...this.stages]) {
      const damaged = stage.tasks.filter((task) => task.winner && this.unsound.has(task.winner));
      for (const task of damaged) await this.lose(stage, task, "its output is missing or cut short");
      if (damaged.length > 0) sound = false;
      if (!sound) break;
    }
    return sound;
  }

  /** Takes in a filled slot. */
  async accept(stage: Stage, task: TaskState, known?: Manifest): Promise<void> {
    const stored = known ?? (await this.store.files.read<Manifest>(this.store.manifestPath(stage.slotOf(task))));
    if (!stored) return this.lose(stage, task, "its manifest is damaged");
    const manifest = restaged(this.store, stored, this.claim);
    if (!manifest) return this.lose(stage, task, "its output was discarded");
    stage.win(task, manifest);
    this.timeline.won(taskId(stage.name, task.index), manifest);
    if (manifest.files.length > 0) this.unflushed.push(manifest);
    const large = manifest.files.some(({ bytes }) => bytes >= EARLY_FLUSH_BYTES);
    if (large || this.unflushed.length >= MAX_UNFLUSHED) void this.flush();
  }

  /** A reducer could not read a map's output. It is made again if it is missing, or if a second reducer agrees. */
  async suspect(map: number, reason: string): Promise<void> {
    const stage = this.stages.find(({ name }) => name === "map") as Stage;
    const path = stage.tasks[map]?.winner?.mapOutput;
    if (path === undefined) return;
    const folder = this.store.path("data");
    const present = new Set((await this.store.files.names(folder)).map((name) => `${folder}/${name}`));
    const confirmed = this.suspects.has(path);
    this.suspects.add(path);
    for (const task of stage.tasks) {
      const output = task.winner?.mapOutput;
      if (output && (!present.has(output) || (confirmed && output === path))) await this.lose(stage, task, reason);
    }
  }

  private async lose(stage: Stage, task: TaskState, reason: string): Promise<void> {
    if (task.generation >= MAX_REMAKES * (this.session + 1)) {
      // Not a MillraceError: the job is not at fault, so its work is worth keeping for a resume.
      throw new Error(
        `Task ${taskId(stage.name, task.index)} was run again ${MAX_REMAKES} times, and its result was lost each ` +
          `time: ${reason.replace(/\.$/, "")}. Check the storage that holds ${this.store.address.workDir}, then resume.`,
      );
    }
    await this.store.files.publish(this.store.lossPath(stage.slotOf(task)), { reason });
    stage.lose(task);
    const position = this.stages.indexOf(stage);
    if (position >= 0) this.abandoned.push(...this.stages.splice(position + 1));
  }

  /** Reads what earlier coordinators got done. Each stage costs one listing, and one read for each result. */
  private async enter(name: StageName, basis: string): Promise<void> {
    const { files, plan } = this.store;
    const stage = new Stage(plan, name, basis);
    const names = new Set(await files.names(this.store.path("tasks")));
    const holds = (task: TaskState, suffix: string): boolean => names.has(`${slotName(stage.slotOf(task))}.${suffix}`);
    for (const task of stage.tasks) while (holds(task, "lost")) task.generation++;
    await eachLimited(
      [...names].filter((file) => file.startsWith(`${name[0]}-`) && file.includes(".failed.")),
      async (file) => {
        const [id, failedOn] = file.split(".");
        const task = stage.tasks[Number(id.slice(2))];
        const failed = await files.read<FailedAttempt>(this.store.path("tasks", file));
        if (!failed) return;
        task.number = Math.max(task.number, failed.number);
        if (failedOn === basis && failed.session === this.session && failed.failure.kind !== "lost") task.failures++;
        this.timeline.failed(id, failed);
      },
    );
    const won = stage.tasks.filter((task) => holds(task, "won"));
    await eachLimited(won, (task) => this.accept(stage, task), 64);
    this.stages.push(stage);
  }

  private sealOf(stage: Stage): Seal {
    const winners = stage.winners();
    if (stage.name === "map") return { mapOutputs: winners.map((manifest) => manifest.mapOutput ?? null) };
    const samples = winners.map((manifest) => manifest.sample ?? []);
    return { ranges: chooseRanges(samples, this.store.plan.settings.reducers) };
  }

  /** Resolves when the files of every winner so far have been flushed and checked. Never rejects. */
  private flush(): Promise<unknown> {
    const manifests = this.unflushed.splice(0);
    this.flushing = this.flushing.then(() => eachLimited(manifests, (one) => this.secure(one), FLUSHES_AT_ONCE));
    return this.flushing;
  }

  /** Manifests are not flushed, so after a power cut one can describe a file that never reached the disk. */
  private async secure(manifest: Manifest): Promise<void> {
    const { files, plan } = this.store;
    const onDisk = manifest.files.filter((file) => {
      const place = plan.destinations[file.output];
      return isLocal("folder" in place ? place.folder : this.store.folder);
    });
    await eachLimited(onDisk, async ({ token, bytes }) => {
      await files.flush(token);
      if ((await (await files.at(token)).stat(token))?.size !== bytes) this.unsound.add(manifest);
    }).catch(() => this.unsound.add(manifest));
  }
}
