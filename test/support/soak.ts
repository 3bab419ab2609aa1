/** Real runs on a real fleet under seeded faults. The seed fixes the faults' order and pauses, not the scheduler. */
import { existsSync, readdirSync, readFileSync, rmSync, truncateSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import { within } from "../../runtime/base/timing.js";
import { eventually, type FleetProcess, TestFleet } from "./fleet.js";
import { GatedJob } from "./gated-job.js";
import { outputsAgree } from "./random-flow.js";

export interface SoakOptions {
  readonly seed: number;
  readonly runs: number;
  /** How many runs share the fleet at a time. */
  readonly together?: number;
  /** Told of every fault, and of every run's end. */
  onEvent?(event: string): void;
}

export interface SoakResult {
  /** Runs whose files and counters equal an undisturbed run's, or for a flow, whose outputs agree. */
  exact: number;
  /** Of those, the runs that stopped with a clear error and were resumed. */
  resumed: number;
  wrong: string[];
  hangs: string[];
  leftoverProcesses: number[];
  leftoverFiles: string[];
  faults: Record<string, number>;
}

const WORKERS = 3;
const LEASE_MS = 1500;
const JOB = { maps: 6, reducers: 3, pause: 40, stage: { speculate: true } };
/** One run in so many is a flow with random functions. */
const FLOW_EVERY = 3;
const HANG_MS = 180_000;
const MAX_RESUMES = 5;

export async function soak(options: SoakOptions): Promise<SoakResult> {
  const fleet = await TestFleet.start({ workers: WORKERS, lease: `${LEASE_MS}ms`, redis: { persistent: true } });
  return new Soak(fleet, options).run().finally(() => fleet.stop());
}

class Soak {
  private readonly fleet: TestFleet;
  private readonly options: SoakOptions;
  private readonly active = new Map<string, GatedJob>();
  private readonly result: SoakResult = {
    exact: 0,
    resumed: 0,
    wrong: [],
    hangs: [],
    leftoverProcesses: [],
    leftoverFiles: [],
    faults: {},
  };
  /** Faults that are still unfolding, such as a freeze. */
  private readonly unfolding: Promise<unknown>[] = [];
  private readonly troubled = new Set<FleetProcess>();
  private state: number;

  constructor(fleet: TestFleet, options: SoakOptions) {
    this.fleet = fleet;
    this.options = options;
    this.state = options.seed;
  }

  async run(): Promise<SoakResult> {
    const { fleet, result } = this;
    const reference = new GatedJob(fleet.folder, JOB);
    const { counters } = await fleet.json(...reference.args());
    if (!isDeepStrictEqual(reference.writtenLines(), reference.lines)) throw new Error("An undisturbed run is wrong.");

    let next = 0;
    const lane = async (): Promise<void> => {
      while (next < this.options.runs) await this.runOne(next++, { counters, files: reference.written() });
    };
    let over = false;
    const lanes = Promise.all(Array.from({ length: this.options.together ?? 3 }, lane)).finally(() => {
      over = true;
    });
    while (!over) await this.strike();
    await Promise.all([lanes, ...this.unfolding]);

    // Idle task processes count too: none may outlive its worker.
    for (const worker of fleet.workers) worker.signal("SIGTERM");
    await eventually(() => fleet.livePids().length === 0).catch(() => {});
    result.leftoverProcesses = fleet.livePids();
    result.leftoverFiles = readdirSync(join(fleet.workDir, "runs"));
    return result;
  }

  private async runOne(number: number, expected: { counters: Record<string, number>; files: object }): Promise<void> {
    const { fleet, result } = this;
    const isFlow = number % FLOW_EVERY === 1;
    const id = `${isFlow ? "flow" : "job"}-${number}`;
    const job = new GatedJob(fleet.folder, { ...JOB, isFlow });
    this.active.set(id, job);
    let resumes = 0;
    for (let args = job.args("--run-id", id); ; ) {
      const command = fleet.spawn([...args, "--json"]);
      const end = await within(HANG_MS, command.ended);
      if (!end) {
        result.hangs.push(`${id}: ${command.stderr}`);
        command.signalGroup("SIGKILL");
      } else if (end.status === 0) {
        // A worker that is frozen in mid-clean-up finishes it, or another does, just after the command has ended.
        await eventually(() => !existsSync(join(fleet.workDir, "runs", id))).catch(() => {});
        const found = { counters: JSON.parse(end.stdout).counters, files: job.written() };
        const isExact = isFlow
          ? outputsAgree(found.files, job.lines) && found.counters.words === expected.counters.words
          : isDeepStrictEqual(found, expected);
        if (isExact) result.exact++;
        else result.wrong.push(`${id}: ${JSON.stringify(found)}`);
      } else if (/millrace resume|Cannot reach Redis|request to Redis/.test(end.stderr) && resumes++ < MAX_RESUMES) {
        this.options.onEvent?.(`${id} stopped: ${end.stderr}`);
        if (end.stderr.includes("millrace resume")) args = ["resume", id];
        continue;
      } else result.wrong.push(`${id}: ${end.stderr}`);
      break;
    }
    if (resumes > 0) result.resumed++;
    this.active.delete(id);
    rmSync(dirname(job.output), { recursive: true, force: true, maxRetries: 3 });
    this.options.onEvent?.(`${id} ended`);
  }

  /** Waits for some task to start, so that a slow machine gets no more faults for each task than a fast one. */
  private async strike(): Promise<void> {
    const starts = (): number => [...this.active.values()].reduce((sum, job) => sum + job.starts().length, 0);
    for (let awaited = 1 + this.below(6); awaited > 0 && this.active.size > 0; awaited--) {
      for (const before = starts(); starts() === before && this.active.size > 0; ) await sleep(20);
    }
    await sleep(this.below(80));
    const [name, fault] = this.pick(Object.entries(this.faults));
    if ((await fault()) === false) return;
    this.result.faults[name] = (this.result.faults[name] ?? 0) + 1;
    this.options.onEvent?.(name);
  }

  /** Each returns false if it found nothing to harm. */
  private readonly faults: Record<string, () => unknown> = {
    "kill a worker": () => this.replace((worker) => worker.signal("SIGKILL")),
    "kill a worker's machine": () => this.replace((worker) => worker.signalGroup("SIGKILL")),
    "stop a worker": () => this.replace((worker) => worker.signalGroup("SIGTERM")),
    "freeze a worker": () => this.freeze((worker, signal) => worker.signal(signal)),
    "freeze a worker's machine": () => this.freeze((worker, signal) => worker.signalGroup(signal)),
    "kill a task": () => {
      const pid = this.pick([...this.active.values()])
        ?.starts()
        .at(-1)?.pid;
      return pid !== undefined && this.fleet.livePids().includes(pid) && succeeds(() => process.kill(pid, "SIGKILL"));
    },
    "restart Redis": async () => {
      await this.fleet.redis.kill();
      await sleep(this.below(LEASE_MS * 1.5));
      await this.fleet.redis.restart();
    },
    "wipe Redis": () => this.fleet.redis.call("FLUSHALL"),
    "flip a shuffle byte": () =>
      this.damage((path) => {
        const bytes = readFileSync(path);
        bytes[this.below(bytes.length)] ^= 1 << this.below(8);
        writeFileSync(path, bytes, { flag: "r+" });
      }),
    "cut a shuffle file": () => this.damage((path) => truncateSync(path, this.below(readFileSync(path).length))),
    "delete a shuffle file": () => this.damage((path) => rmSync(path)),
  };

  private replace(end: (worker: FleetProcess) => void): boolean {
    return this.trouble(async (worker) => {
      end(worker);
      await this.fleet.addWorker();
    });
  }

  /** For less than a lease or for more, so that some wake as zombies. */
  private freeze(send: (worker: FleetProcess, signal: NodeJS.Signals) => void): boolean {
    const pause = this.below(LEASE_MS * 2.5);
    return this.trouble(async (worker) => {
      send(worker, "SIGSTOP");
      await sleep(pause);
      send(worker, "SIGCONT");
      this.troubled.delete(worker);
    });
  }

  private trouble(action: (worker: FleetProcess) => Promise<void>): boolean {
    const healthy = this.fleet.workers.filter((one) => one.running && !this.troubled.has(one) && one.logs("ready")[0]);
    const worker = this.pick(healthy);
    if (!worker) return false;
    this.troubled.add(worker);
    this.unfolding.push(action(worker));
    return true;
  }

  private damage(harm: (path: string) => void): boolean {
    return succeeds(() => {
      const folders = [...this.active.keys()].map((id) => join(this.fleet.workDir, "runs", id, "data"));
      harm(this.pick(folders.filter(existsSync).flatMap((data) => readdirSync(data).map((name) => join(data, name)))));
    });
  }

  private pick<Item>(items: readonly Item[]): Item {
    return items[this.below(items.length)];
  }

  private below(limit: number): number {
    this.state = (Math.imul(this.state, 1664525) + 1013904223) >>> 0;
    return Math.floor((this.state / 2 ** 32) * limit);
  }
}

/** What a fault aims at may have just gone. */
function succeeds(action: () => unknown): boolean {
  try {
    action();
    return true;
  } catch {
    return false;
  }
}
