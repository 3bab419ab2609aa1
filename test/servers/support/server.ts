import { type SpawnOptions, spawn } from "node:child_process";
import { once } from "node:events";
import { type AddressInfo, connect, createServer } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";

export interface ServerOptions extends Pick<SpawnOptions, "cwd" | "env" | "uid" | "gid"> {
  /** Asked until it is true. It gets what the server has printed, and may throw to say "not yet". */
  readonly ready: (output: string) => boolean | Promise<boolean>;
}

export interface Server {
  /** The end of what it has printed. */
  output(): string;
  stop(): Promise<void>;
}

const START_LIMIT_MS = 240_000;
const KEPT_OUTPUT = 64 * 1024;

/** Distinct loopback ports that were free a moment ago. */
export async function freePorts(count: number): Promise<number[]> {
  const holders = Array.from({ length: count }, () => createServer().listen(0, "127.0.0.1"));
  await Promise.all(holders.map((holder) => once(holder, "listening")));
  const ports = holders.map((holder) => (holder.address() as AddressInfo).port);
  await Promise.all(holders.map((holder) => once(holder.close(), "close")));
  return ports;
}

export async function acceptsConnections(port: number): Promise<boolean> {
  const socket = connect(port, "127.0.0.1");
  return once(socket, "connect")
    .then(() => true)
    .catch(() => false)
    .finally(() => socket.destroy());
}

/** Starts a program in a process group of its own, which is killed by `stop` or when this process exits. */
export async function startServer(command: string, args: string[], options: ServerOptions): Promise<Server> {
  const { ready, ...spawnOptions } = options;
  const child = spawn(command, args, { ...spawnOptions, detached: true });
  await once(child, "spawn");
  const exited = once(child, "exit");
  const running = (): boolean => child.exitCode === null && child.signalCode === null;
  const kill = (): void => void (running() && process.kill(-(child.pid as number), "SIGKILL"));
  process.once("exit", kill);

  let output = "";
  for (const stream of [child.stdout, child.stderr]) {
    stream.on("data", (chunk) => {
      output = (output + chunk).slice(-KEPT_OUTPUT);
    });
  }
  const stop = async (): Promise<void> => {
    process.off("exit", kill);
    kill();
    await exited;
  };

  const isReady = async (): Promise<boolean> => ready(output);
  const deadline = Date.now() + START_LIMIT_MS;
  while (!(await isReady().catch(() => false))) {
    if (!running() || Date.now() > deadline) {
      await stop();
      throw new Error(`${command} did not start:\n${output}`);
    }
    await sleep(100);
  }
  return { output: () => output, stop };
}
