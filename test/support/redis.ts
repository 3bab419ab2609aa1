/** Real Redis servers for tests: the one on the PATH, or one fetched without root into the user's cache. */
import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, readdirSync, renameSync, rmSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Redis } from "ioredis";
import { cachePath, isOnPath } from "../servers/support/install.js";
import { freePorts, type Server, startServer } from "../servers/support/server.js";

export interface RedisProgram {
  readonly command: string;
  readonly env: NodeJS.ProcessEnv;
}

export interface TestRedis {
  readonly url: string;
  readonly port: number;
  /** Holds its append-only file, where it has one. */
  readonly folder: string;
  /** Sends one command on a connection of its own. */
  call(command: string, ...args: (string | number)[]): Promise<unknown>;
  /** SIGKILL, with its files left in place. */
  kill(): Promise<void>;
  /** Kills it if it is running, and starts it on the same port. */
  restart(): Promise<void>;
  stop(): Promise<void>;
}

export interface TestRedisOptions {
  readonly password?: string;
  /** True if it keeps its data over a restart. */
  readonly persistent?: boolean;
  readonly args?: readonly string[];
}

const DEBIAN_PACKAGES = ["redis-tools", "libjemalloc2", "liblzf1", "libatomic1"];
const HOW_TO_GET_IT = "No redis-server was found, and none could be fetched. Install Redis or Valkey 6.2 or later";

let found: RedisProgram | null | undefined;

/** Null where none can be had. */
export function redisProgram(): RedisProgram | null {
  if (found !== undefined) return found;
  const installed = ["redis-server", "valkey-server"].find(isOnPath);
  found = installed ? { command: installed, env: process.env } : (fetched(fromDebian) ?? fetched(fromConda));
  return found;
}

/** For `describe.skipIf(lacksRedis("the fleet's tests"))`. It says what is skipped, and in CI it throws instead. */
export function lacksRedis(tests: string): boolean {
  if (redisProgram()) return false;
  if (process.env.CI) throw new Error(`${HOW_TO_GET_IT}: CI may not skip ${tests}.`);
  process.stderr.write(`SKIPPED: ${tests}. ${HOW_TO_GET_IT} to run them.\n`);
  return true;
}

/** Starts the program with exactly these arguments. */
export function startRedisProcess(args: readonly string[], cwd: string): Promise<Server> {
  const program = redisProgram();
  if (!program) throw new Error(`${HOW_TO_GET_IT}.`);
  const ready = (output: string): boolean => /Ready to accept connections|Sentinel ID is/i.test(output);
  return startServer(program.command, [...args], { cwd, env: program.env, ready });
}

export async function startRedis({ password, persistent, args = [] }: TestRedisOptions = {}): Promise<TestRedis> {
  const [port] = await freePorts(1);
  const folder = mkdtempSync(join(tmpdir(), "millrace-redis-"));
  const allArgs = [
    ...["--port", String(port), "--bind", "127.0.0.1", "--save", "", "--appendonly", persistent ? "yes" : "no"],
    ...(password ? ["--requirepass", password] : []),
    ...args,
  ];
  let server = await startRedisProcess(allArgs, folder);
  return {
    url: `redis://${password ? `:${encodeURIComponent(password)}@` : ""}127.0.0.1:${port}`,
    port,
    folder,
    async call(command, ...commandArgs) {
      const client = new Redis({ host: "127.0.0.1", port, password, retryStrategy: null, disconnectTimeout: 0 });
      client.on("error", () => {});
      return client.call(command, ...commandArgs).finally(() => client.disconnect());
    },
    kill: () => server.stop(),
    async restart() {
      await server.stop();
      server = await startRedisProcess(allArgs, folder);
    },
    async stop() {
      await server.stop();
      rmSync(folder, { recursive: true, force: true });
    },
  };
}

/** Null if this source cannot give a server that runs here. */
function fetched(source: () => RedisProgram): RedisProgram | null {
  try {
    const program = source();
    execFileSync(program.command, ["--version"], { env: program.env, stdio: "ignore" });
    return program;
  } catch {
    return null;
  }
}

/** Unpacks Debian's or Ubuntu's packages, with package lists of its own, since updating the system's takes root. */
function fromDebian(): RedisProgram {
  const root = cachePath("redis-debian");
  if (!existsSync(root)) {
    const partial = mkdtempSync(`${root}-`);
    const run = (...[command, ...args]: string[]): unknown =>
      execFileSync(command, args, { cwd: partial, stdio: "ignore", timeout: 120_000 });
    const own = ["-o", `Dir::State::Lists=${partial}`, "-o", `Dir::Cache=${partial}`];
    try {
      run("apt-get", ...own, "update");
      run("apt-get", ...own, "download", ...DEBIAN_PACKAGES);
      for (const file of readdirSync(partial)) if (file.endsWith(".deb")) run("dpkg-deb", "-x", file, "root");
      // One binary serves every purpose, and tells which from its name.
      symlinkSync("usr/bin/redis-check-rdb", join(partial, "root/redis-server"));
      if (!existsSync(root)) renameSync(join(partial, "root"), root);
    } finally {
      rmSync(partial, { recursive: true, force: true });
    }
  }
  const libraries = readdirSync(join(root, "usr/lib")).map((name) => join(root, "usr/lib", name));
  return { command: join(root, "redis-server"), env: { ...process.env, LD_LIBRARY_PATH: libraries.join(":") } };
}

function fromConda(): RedisProgram {
  const prefix = cachePath("redis-conda");
  const command = join(prefix, "bin/redis-server");
  const create = ["create", "--yes", "--prefix", prefix, "--override-channels", "--channel", "conda-forge"];
  if (!existsSync(command)) execFileSync("micromamba", [...create, "redis-server"], { stdio: "ignore" });
  return { command, env: process.env };
}
