/** Connections fail fast the first time, with a message that says what to do. After that they reconnect for ever. */
import { createRequire } from "node:module";
import type { Cluster, Redis, RedisOptions } from "ioredis";
import { MillraceError, messageOf } from "../../base/index.js";
import type { RedisSettings } from "./redis-settings.js";

// `import` would first scan the package's CommonJS files for export names, on every submitter's start-up.
const ioredis: typeof import("ioredis") = createRequire(import.meta.url)("ioredis");

export type Connection = Redis | Cluster;

export interface ConnectOptions {
  /** True if commands wait out an outage, however long. Otherwise they fail after the settings' timeout. */
  readonly patient: boolean;
}

/** A connection that is owed a reply for this long is replaced. BullMQ blocks on a queue for 10 s at most. */
const DEAD_SOCKET_MS = 15_000;

/** The wait for a first answer is counted in these, not by the clock: generating a job blocks the process for seconds. */
const WAIT_STEP_MS = 100;

const retryPause = (tries: number): number => Math.min(50 * tries, 1000);

export async function connect(settings: RedisSettings, { patient }: ConnectOptions): Promise<Connection> {
  const connection = create(settings, patient);
  let timer: NodeJS.Timeout | undefined;
  let lastProblem = `no answer within ${settings.timeout / 1000} s`;
  try {
    await new Promise<void>((resolve, reject) => {
      const note = (error: unknown): void => {
        // A host with several addresses fails with one error for each, and no message of its own.
        const first = error instanceof AggregateError ? error.errors[0] : error;
        lastProblem = messageOf((error as { lastNodeError?: Error }).lastNodeError ?? first);
        if (adviceOn(lastProblem)) reject(explain(settings, lastProblem));
      };
      connection.on("error", note).once("ready", resolve);
      let waited = 0;
      timer = setInterval(() => {
        waited += WAIT_STEP_MS;
        if (waited >= settings.timeout) reject(explain(settings, lastProblem));
      }, WAIT_STEP_MS);
    });
    return connection;
  } catch (error) {
    connection.disconnect();
    throw error;
  } finally {
    clearInterval(timer);
  }
}

/** Refuses a Redis that may drop keys when it is full: runs would stall with no sign of why. */
export async function refuseEviction(connection: Connection, settings: RedisSettings): Promise<void> {
  const servers = connection instanceof ioredis.Cluster ? connection.nodes("master") : [connection];
  for (const info of await Promise.all(servers.map((server) => server.info("memory")))) {
    const policy = /^maxmemory_policy:(\S+)/m.exec(info)?.[1] ?? "noeviction";
    if (policy === "noeviction") continue;
    throw new MillraceError(
      `Redis at ${settings.label} may evict queued tasks: its maxmemory-policy is ${policy}. ` +
        `Set it to noeviction (redis-cli CONFIG SET maxmemory-policy noeviction, and in redis.conf).`,
    );
  }
}

function create(settings: RedisSettings, patient: boolean): Connection {
  const { topology, tls } = settings;
  const options: RedisOptions = {
    ...settings.credentials,
    tls,
    db: settings.db,
    connectTimeout: settings.timeout,
    commandTimeout: patient ? undefined : settings.timeout,
    socketTimeout: Math.max(DEAD_SOCKET_MS, settings.timeout),
    keepAlive: 5000,
    disconnectTimeout: 0,
    maxRetriesPerRequest: null,
    retryStrategy: retryPause,
    // A master that was demoted answers READONLY: find the new one, and send the command again.
    reconnectOnError: (error) => (error.message.includes("READONLY") ? 2 : false),
  };
  switch (topology.kind) {
    case "socket":
      return new ioredis.Redis({ ...options, path: topology.path });
    case "server":
      return new ioredis.Redis({ ...options, ...topology.address });
    case "sentinel":
      return new ioredis.Redis({
        ...options,
        name: topology.master,
        sentinels: [...topology.sentinels],
        sentinelUsername: topology.credentials.username,
        sentinelPassword: topology.credentials.password,
        enableTLSForSentinelMode: tls !== undefined,
        sentinelTLS: tls,
        failoverDetector: true,
      });
    case "cluster":
      return new ioredis.Cluster([...topology.nodes], {
        redisOptions: options,
        clusterRetryStrategy: retryPause,
        // Certificates name hosts, so names must reach the TLS layer unresolved.
        dnsLookup: (host, done) => done(null, host),
      });
  }
}

/** Advice for the problems that waiting cannot mend. */
function adviceOn(problem: string): string | undefined {
  if (/NOAUTH|WRONGPASS|NOPERM/.test(problem)) {
    return "Give the right user and password in the URL, or in MILLRACE_REDIS_USERNAME and MILLRACE_REDIS_PASSWORD.";
  }
  if (/certificate/i.test(problem)) {
    return "Check MILLRACE_REDIS_TLS_CA_FILE, _CERT_FILE, _KEY_FILE and _SERVERNAME against the server's certificates.";
  }
  if (/DB index|SELECT is not allowed/.test(problem)) return "Use a database number that the server has.";
  return undefined;
}

function explain({ label, tls }: RedisSettings, problem: string): MillraceError {
  const advice =
    adviceOn(problem) ??
    `Check that it is running, that the address is right, and that it ${tls ? "speaks" : "does not require"} TLS.`;
  return new MillraceError(`Cannot reach Redis at ${label}: ${problem.replace(/\.$/, "")}. ${advice}`);
}
