import { once } from "node:events";
import { type Command, Option } from "commander";
import { UsageError } from "../../base/index.js";
import { loadWorker, redisSettingsOf } from "../../fleet/index.js";
import { countOf, millisecondsOf } from "../../plan/index.js";
import { DEFAULT_TASK_MEMORY, defaultSlots } from "../../pool/index.js";
import { exitWhenWritten } from "../exit.js";
import { wholeNumber, withExamples } from "../options.js";

interface Flags {
  readonly redis?: string;
  readonly concurrency?: number;
  readonly host?: string;
  readonly grace: string;
  readonly lease: string;
  readonly httpPort?: number;
  readonly httpAddress: string;
  readonly logLevel: string;
}

const MIN_LEASE_MS = 500;

export function register(program: Command): void {
  const command = program.command("worker").description("join a fleet, and run its tasks until told to stop");
  const options = [
    new Option("--redis <url>", "the fleet's Redis").env("MILLRACE_REDIS_URL"),
    new Option("--concurrency <n>", "tasks at once (default: by the CPU and memory limits)")
      .env("MILLRACE_CONCURRENCY")
      .argParser(wholeNumber("--concurrency")),
    new Option("--host <name>", "this machine's name in HDFS, to get its splits first").env("MILLRACE_HOST"),
    new Option("--grace <duration>", "how long tasks get to finish after SIGTERM").env("MILLRACE_GRACE").default("25s"),
    new Option("--lease <duration>", "the silence after which others take this worker's tasks")
      .env("MILLRACE_LEASE")
      .default("10s"),
    new Option("--http-port <port>", "serve /healthz, /readyz and /metrics")
      .env("MILLRACE_HTTP_PORT")
      .argParser(wholeNumber("--http-port")),
    new Option("--http-address <address>", "the address to serve them on")
      .env("MILLRACE_HTTP_ADDRESS")
      .default("127.0.0.1"),
    new Option("--log-level <level>", "the least level to log")
      .env("MILLRACE_LOG_LEVEL")
      .choices(["debug", "info", "warn", "error", "silent"])
      .default("info"),
    // So that one set of flags serves every command.
    new Option("--work-dir <path>", "ignored: each run names its own").hideHelp(),
  ];
  for (const option of options) command.addOption(option);
  withExamples(command, "worker --redis redis://queue:6379", "worker --concurrency 32 --http-port 9464").action(work);
}

async function work(flags: Flags): Promise<void> {
  const { redis, host, httpPort, httpAddress, logLevel } = flags;
  if (!redis) throw new UsageError("A worker needs --redis URL, or MILLRACE_REDIS_URL.");
  const concurrency = countOf(flags.concurrency, "--concurrency", 1) ?? defaultSlots(DEFAULT_TASK_MEMORY);
  const grace = /^0+\D*$/.test(flags.grace) ? 0 : millisecondsOf(flags.grace, "--grace");
  const lease = Math.ceil(millisecondsOf(flags.lease, "--lease"));
  if (lease < MIN_LEASE_MS) throw new UsageError(`--lease must be at least ${MIN_LEASE_MS}ms, not ${flags.lease}.`);
  if (httpPort !== undefined && httpPort > 65535) throw new UsageError(`--http-port ${httpPort} is not a port.`);
  const http = httpPort === undefined ? undefined : { port: httpPort, address: httpAddress };

  const settings = redisSettingsOf(redis);
  // Task processes inherit the environment, and `ps` shows the arguments. Neither should hold Redis's password.
  for (const name in process.env) if (name.startsWith("MILLRACE_REDIS_")) delete process.env[name];
  process.title = "millrace worker";

  const told = new AbortController();
  const deadline = new AbortController();
  for (const signal of ["SIGTERM", "SIGINT"]) {
    process.on(signal, () => {
      setTimeout(() => deadline.abort(), told.signal.aborted ? 0 : grace);
      told.abort();
    });
  }
  const { FleetWorker } = await loadWorker();
  const worker = await FleetWorker.start(settings, { concurrency, host, lease, logLevel, http });
  if (!told.signal.aborted) await once(told.signal, "abort");
  await worker.stop(deadline.signal);
  exitWhenWritten();
}
