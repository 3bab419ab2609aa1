import { type SpawnOptions, spawn } from "node:child_process";
import { createSocket } from "node:dgram";
import { type EventEmitter, once } from "node:events";
import { connect, createServer } from "node:net";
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

/** Below 32768, where the range begins from which Linux picks ports for outgoing connections and for `listen(0)`. */
const PORTS = { first: 20_000, count: 12_000 };

/** Each process starts elsewhere, so that a port is seldom used again soon. */
let portsTried = process.pid * 101;

/** Loopback ports that nothing else is given while this process lives, even while a server on one is down. */
export async function freePorts(count: number): Promise<number[]> {
  const ports: number[] = [];
  for (let tries = 0; ports.length < count; tries++) {
    if (tries === PORTS.count) throw new Error(`None of ${PORTS.count} loopback ports from ${PORTS.first} is free.`);
    const port = PORTS.first + (portsTried++ % PORTS.count);
    if (await reserve(port)) ports.push(port);
  }
  return ports;
}

/** Holding the UDP port of the same number keeps other test processes off it, and leaves the TCP port to the server. */
async function reserve(port: number): Promise<boolean> {
  const claim = createSocket("udp4").unref();
  const probe = createServer();
  const free =
    (await listens(claim, () => claim.bind(port, "127.0.0.1"))) &&
    (await listens(probe, () => probe.listen(port, "127.0.0.1")));
  await once((free ? probe : claim).close(), "close");
  return free;
}

function listens(socket: EventEmitter, bind: () => void): Promise<boolean> {
  const outcome = once(socket, "listening").then(
    () => true,
    () => false,
  );
  bind();
  return outcome;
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
