/** Runs actors one storage operation at a time, in a seeded order and on a fake clock, and breaks some operations. */
import { vi } from "vitest";
import { TransientError } from "../../../runtime/base/errors.js";
import { Files } from "../../../runtime/ledger/files.js";
import { MemoryStorage } from "./memory-storage.js";

export const FAULTS = ["kill", "kill after", "error", "lost reply", "full disk", "freeze"] as const;
export type Fault = (typeof FAULTS)[number];

const METHODS = "stat list names read write publish makeFolder remove removeIfEmpty stage stageText place flush".split(
  " ",
);
const WRITES = ["write", "publish", "makeFolder", "stageText"];
const MAX_STEPS = 20_000;

/** A process. A killed one's operations never return, and a frozen one's wait for the thaw. */
export class Actor {
  state: "alive" | "frozen" | "killed" = "alive";
  readonly storage;
  readonly files = new Files(async () => this.storage);
  /** Resolves when others would notice that it has gone quiet. */
  readonly silent: Promise<undefined>;
  fallSilent = () => {};

  constructor(world: World) {
    const call =
      (method) =>
      (...args) =>
        new Promise((resolve, reject) => world.pending.push({ actor: this, method, args, resolve, reject }));
    this.storage = Object.fromEntries(METHODS.map((method) => [method, call(method)]));
    this.storage.cannotRename = !world.memory.disk;
    this.silent = new Promise((resolve) => {
      this.fallSilent = () => resolve(undefined);
    });
  }
}

export class World {
  readonly memory: MemoryStorage;
  readonly root: string;
  pending = [];
  operations = 0;
  faultAt: (operation: number) => Fault | undefined = () => undefined;
  /** Runs after every change to storage. */
  check = () => {};
  private readonly actors: Actor[] = [];
  private readonly history: string[] = [];
  private seed: number;

  constructor(seed: number, disk: boolean) {
    this.seed = seed;
    this.memory = new MemoryStorage(disk);
    this.root = disk ? "/simulated" : "objects://bucket";
  }

  /** Mulberry32. */
  random(): number {
    this.seed = (this.seed + 0x6d2b79f5) | 0;
    let mixed = Math.imul(this.seed ^ (this.seed >>> 15), 1 | this.seed);
    mixed = (mixed + Math.imul(mixed ^ (mixed >>> 7), 61 | mixed)) ^ mixed;
    return ((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32;
  }

  pick<Item>(items: readonly Item[]): Item {
    return items[Math.floor(this.random() * items.length)];
  }

  actor(): Actor {
    this.actors.push(new Actor(this));
    return this.actors.at(-1);
  }

  thaw(): void {
    for (const actor of this.actors) if (actor.state === "frozen") actor.state = "alive";
  }

  /** Lets the world go on until `goal` has settled. */
  async until<Result>(goal: Promise<Result>): Promise<Result> {
    let settled = false;
    const mark = () => {
      settled = true;
    };
    goal.then(mark, mark);
    for (let steps = 0; ; steps++) {
      await new Promise(setImmediate);
      if (settled) return goal;
      if (steps > MAX_STEPS) throw new Error(`The run hangs. It last did:\n${this.history.slice(-30).join("\n")}`);
      this.pending = this.pending.filter(({ actor }) => actor.state !== "killed");
      const next = this.pick(this.pending.filter(({ actor }) => actor.state === "alive"));
      if (next) this.perform(next);
      else vi.advanceTimersToNextTimer();
      if (steps % 10 === 0) vi.advanceTimersByTime(this.random() * 200);
    }
  }

  private perform(operation): void {
    const { actor, method, args, resolve, reject } = operation;
    const fault = this.faultAt(this.operations++);
    this.history.push(`${this.actors.indexOf(actor)} ${method} ${args[0]} ${fault ?? ""}`);
    if (fault === "freeze" || fault === "kill" || fault === "kill after") {
      actor.state = fault === "freeze" ? "frozen" : "killed";
      actor.fallSilent();
      if (fault !== "kill after") return;
    }
    this.pending.splice(this.pending.indexOf(operation), 1);
    if (fault === "error") return void reject(new TransientError("The connection dropped."));
    const full = fault === "full disk" && WRITES.includes(method);
    if (full) return void reject(Object.assign(new Error("ENOSPC: no space left on device"), { code: "ENOSPC" }));
    try {
      const result = this.memory[method](...args);
      if (fault === "lost reply") reject(new TransientError("The reply was lost."));
      else if (fault !== "kill after") resolve(result);
    } catch (error) {
      if (fault !== "kill after") reject(error);
    }
    if (!["stat", "list", "names", "read", "flush"].includes(method)) this.check();
  }
}
