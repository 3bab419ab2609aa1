/** A real fleet in a throwaway folder: Redis, worker processes and commands. It needs no test runner. */
import { type ChildProcess, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { packageRoot } from "../../runtime/base/package-info.js";
import { startRedis, type TestRedis, type TestRedisOptions } from "./redis.js";

export interface ProcessOptions {
  readonly env?: NodeJS.ProcessEnv;
  /** A program and its arguments, to run Node under. */
  readonly wrapper?: readonly string[];
  /** Another copy of Millrace. */
  readonly root?: string;
}

export interface FleetOptions {
  readonly workers?: number;
  /** Each worker's `--concurrency`. 1 by default. */
  readonly slots?: number;
  /** Each worker's `--lease`. The default is long enough that a busy machine loses no lock. */
  readonly lease?: string;
  /** Options for a Redis of its own, the URL of one that is running, or an empty text to run locally. */
  readonly redis?: TestRedisOptions | string;
  /** For every worker and command. */
  readonly env?: NodeJS.ProcessEnv;
}

const WAIT_LIMIT_MS = 90_000;

/** Resolves to the condition's first truthy value. */
export async function eventually<Value>(condition: () => Value | Promise<Value>): Promise<NonNullable<Value>> {
  for (const deadline = Date.now() + WAIT_LIMIT_MS; Date.now() < deadline; await sleep(20)) {
    const value = await condition();
    if (value) return value;
  }
  throw new Error(`This never came true: ${condition}`);
}

/** A process that has ended counts as gone, even if nobody has reaped it. */
export function isAlive(pid: number): boolean {
  return /^[^Z]/.test(spawnSync("ps", ["-o", "stat=", "-p", String(pid)], { encoding: "utf8" }).stdout.trim());
}

/** A `millrace` command, in a process group of its own. */
export class FleetProcess {
  readonly pid: number;
  readonly ended: Promise<{ status: number | null; stdout: string; stderr: string }>;
  stdout = "";
  stderr = "";
  private readonly child: ChildProcess;

  constructor(args: readonly string[], cwd: string, { env, wrapper = [], root = packageRoot }: ProcessOptions) {
    const [program, ...rest] = [...wrapper, process.execPath, join(root, "dist/lib/cli.js"), ...args];
    this.child = spawn(program, rest, { cwd, env, detached: true, stdio: ["ignore", "pipe", "pipe"] });
    this.pid = this.child.pid as number;
    for (const name of ["stdout", "stderr"] as const) {
      this.child[name]?.setEncoding("utf8").on("data", (text) => {
        this[name] += text;
      });
    }
    this.ended = once(this.child, "close").then(([status]) => ({ status, stdout: this.stdout, stderr: this.stderr }));
  }

  get running(): boolean {
    return this.child.exitCode === null && this.child.signalCode === null;
  }

  signal(signal: NodeJS.Signals): void {
    this.child.kill(signal);
  }

  /** Signals its task processes too, as a terminal or a dying machine does. */
  signalGroup(signal: NodeJS.Signals): void {
    if (this.running) process.kill(-this.pid, signal);
  }

  /** A worker's log lines so far, or those with one message. */
  logs(message?: string) {
    const lines = this.stdout.split("\n").slice(0, -1);
    return lines.map((line) => JSON.parse(line)).filter((line) => message === undefined || line.msg === message);
  }

  /** Waits for a worker's first log line with this message. */
  logged(message: string) {
    return eventually(() => {
      const [line] = this.logs(message);
      if (!line && !this.running)
        throw new Error(`The worker ended before "${message}":\n${this.stdout}${this.stderr}`);
      return line;
    });
  }
}

export class TestFleet {
  /** Every command's working directory. */
  readonly folder = realpathSync(mkdtempSync(join(tmpdir(), "millrace-fleet-")));
  readonly workDir = join(this.folder, "work");
  /** In the order in which they started, with those that have ended. */
  readonly workers: FleetProcess[] = [];
  readonly url: string;
  /** Not set when the fleet was given a URL. */
  readonly redis: TestRedis;
  private readonly options: FleetOptions;
  private readonly processes = new Set<FleetProcess>();
  private readonly kill = (): void => {
    for (const child of this.processes) child.signalGroup("SIGKILL");
  };

  static async start(options: FleetOptions = {}): Promise<TestFleet> {
    const redis = typeof options.redis === "string" ? undefined : await startRedis(options.redis);
    const fleet = new TestFleet(options, redis);
    await Promise.all(Array.from({ length: options.workers ?? 0 }, () => fleet.addWorker()));
    return fleet;
  }

  private constructor(options: FleetOptions, redis?: TestRedis) {
    this.options = options;
    this.redis = redis as TestRedis;
    this.url = redis?.url ?? (options.redis as string);
    mkdirSync(join(this.folder, "tmp"));
    process.once("exit", this.kill);
  }

  /** Resolves when the worker is ready. Its arguments override the fleet's options. */
  async addWorker(args: readonly string[] = [], options: ProcessOptions = {}): Promise<FleetProcess> {
    const { slots = 1, lease = "20s" } = this.options;
    const worker = this.spawn(["worker", "--concurrency", String(slots), "--lease", lease, ...args], options);
    this.workers.push(worker);
    await worker.logged("ready");
    return worker;
  }

  /** Starts a command that has the fleet's Redis and work directory in its environment. */
  spawn(args: readonly string[], options: ProcessOptions = {}): FleetProcess {
    const env = {
      ...process.env,
      MILLRACE_REDIS_URL: this.url,
      // So that a busy machine is not taken for a silent Redis.
      MILLRACE_REDIS_TIMEOUT_MS: "15000",
      MILLRACE_WORK_DIR: args[0] === "worker" ? undefined : this.workDir,
      TMPDIR: join(this.folder, "tmp"),
      TEST_FLEET: this.folder,
      ...this.options.env,
      ...options.env,
    };
    const child = new FleetProcess(args, this.folder, { ...options, env });
    this.processes.add(child);
    void child.ended.then(() => this.processes.delete(child));
    return child;
  }

  /** Runs a command that must succeed, with `--json`, and resolves to what it printed. */
  async json(...args: string[]) {
    const { status, stdout, stderr } = await this.spawn([...args, "--json"]).ended;
    if (status !== 0) throw new Error(`millrace ${args.join(" ")} ended with ${status}:\n${stderr}`);
    return JSON.parse(stdout);
  }

  /** The ids of all live processes that this fleet's commands and workers are, or have started. Linux only. */
  livePids(): number[] {
    return readdirSync("/proc")
      .map(Number)
      .filter((pid) => pid > 0 && environmentOf(pid).includes(`TEST_FLEET=${this.folder}\0`));
  }

  async stop(): Promise<void> {
    process.off("exit", this.kill);
    this.kill();
    await Promise.all([...[...this.processes].map((child) => child.ended), this.redis?.stop()]);
    rmSync(this.folder, { recursive: true, force: true, maxRetries: 3 });
  }
}

/** Empty for a process that has ended. */
function environmentOf(pid: number): string {
  try {
    return readFileSync(`/proc/${pid}/environ`, "latin1");
  } catch {
    return "";
  }
}
