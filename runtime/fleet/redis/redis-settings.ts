/** Turns a Redis URL and the `MILLRACE_REDIS_*` variables into what a connection needs. */
import { readFileSync } from "node:fs";
import type { ConnectionOptions } from "node:tls";
import { messageOf, resolveEnv, UsageError } from "../../base/index.js";

export interface Address {
  readonly host: string;
  readonly port: number;
}

export interface Credentials {
  readonly username?: string;
  readonly password?: string;
}

export type Topology =
  | { readonly kind: "socket"; readonly path: string }
  | { readonly kind: "server"; readonly address: Address }
  | { readonly kind: "cluster"; readonly nodes: readonly Address[] }
  | {
      readonly kind: "sentinel";
      readonly sentinels: readonly Address[];
      readonly master: string;
      readonly credentials: Credentials;
    };

export interface RedisSettings {
  /** The URL without its credentials: the only form that may be shown. */
  readonly label: string;
  readonly topology: Topology;
  readonly credentials: Credentials;
  readonly db: number;
  readonly tls?: ConnectionOptions;
  /** Fleets with different prefixes share a Redis and nothing else. */
  readonly prefix: string;
  /** Milliseconds after which a silent Redis counts as unreachable. */
  readonly timeout: number;
}

type Environment = Readonly<Record<string, string | undefined>>;

/** `URL` cannot read a list of hosts, and its errors quote the password. */
const URL_PARTS =
  /^redis(?<tls>s)?(?:\+(?<kind>sentinel|cluster))?:\/\/(?:(?<user>.*)@)?(?<hosts>[^/?#]+)(?<path>[^?#]*)$/i;
const ADDRESS = /^(?:\[(?<v6>[\da-f:.]+)\]|(?<name>[\w.-]+))(?::(?<port>\d{1,5}))?$/i;
const URL_FORMS =
  "redis://[USER:PASSWORD@]HOST[:PORT][/DB], redis+sentinel://HOST:PORT,.../MASTER[/DB], " +
  "redis+cluster://HOST:PORT,... (each with rediss for TLS), or a Unix socket's absolute path";

export function redisSettingsOf(location: string, env: Environment = process.env): RedisSettings {
  const url = resolveEnv(location).trim();
  const { label, topology, db, user, secure } = parseUrl(url, env);
  const fromEnv = credentialsOf(env, "MILLRACE_REDIS");
  const prefix = env.MILLRACE_REDIS_PREFIX || "millrace";
  if (!/^[\w.-]+$/.test(prefix)) throw new UsageError("MILLRACE_REDIS_PREFIX may hold only letters, digits and _ . -");
  return {
    label,
    topology,
    credentials: { username: user.username || fromEnv.username, password: user.password || fromEnv.password },
    db: db ?? wholeNumberOf(env, "MILLRACE_REDIS_DB") ?? 0,
    tls: tlsOf(env, secure),
    prefix,
    timeout: wholeNumberOf(env, "MILLRACE_REDIS_TIMEOUT_MS") || 4000,
  };
}

interface ParsedUrl extends Pick<RedisSettings, "label" | "topology"> {
  readonly db?: number;
  readonly user: Credentials;
  readonly secure: boolean;
}

function parseUrl(url: string, env: Environment): ParsedUrl {
  const socket = /^(?:(?:redis\+)?unix:(?:\/\/)?|redis:\/\/)?(\/[^?@]+)$/.exec(url)?.[1];
  if (socket) return { label: socket, topology: { kind: "socket", path: socket }, user: {}, secure: false };

  const { tls, kind, user = "", hosts, path } = URL_PARTS.exec(url)?.groups ?? unreadableUrl();
  const segments = path.split("/").filter(Boolean);
  const addresses = (port: number): Address[] => hosts.split(",").map((host) => addressOf(host, port));
  let topology: Topology;
  if (kind?.toLowerCase() === "sentinel") {
    const master = segments.shift() ?? unreadableUrl();
    const credentials = credentialsOf(env, "MILLRACE_REDIS_SENTINEL");
    topology = { kind: "sentinel", sentinels: addresses(26379), master, credentials };
  } else if (kind) topology = { kind: "cluster", nodes: addresses(6379) };
  else topology = { kind: "server", address: addressOf(hosts, 6379) };

  if (!/^\d*$/.test(segments.join("/"))) unreadableUrl();
  const [username, ...password] = user.split(":").map(percentDecoded);
  return {
    label: `${url.slice(0, url.indexOf("//") + 2)}${hosts}${path}`,
    topology,
    db: segments.length > 0 ? Number(segments[0]) : undefined,
    user: { username, password: password.join(":") },
    secure: tls !== undefined,
  };
}

function addressOf(text: string, defaultPort: number): Address {
  const { v6, name, port } = ADDRESS.exec(text)?.groups ?? unreadableUrl();
  if (Number(port) > 65535) unreadableUrl();
  return { host: v6 ?? name, port: port ? Number(port) : defaultPort };
}

function percentDecoded(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    throw new UsageError("Write a % in the Redis URL's password as %25, or use MILLRACE_REDIS_PASSWORD.");
  }
}

function unreadableUrl(): never {
  throw new UsageError(`The Redis URL cannot be read (it is not shown, as it may hold a password). Use ${URL_FORMS}.`);
}

function credentialsOf(env: Environment, family: string): Credentials {
  const password = env[`${family}_PASSWORD`] || readNamedFile(env, `${family}_PASSWORD_FILE`)?.replace(/\r?\n$/, "");
  return { username: env[`${family}_USERNAME`] || undefined, password };
}

/** Any TLS variable turns TLS on: a setting that asks for it must never be ignored in favour of plain text. */
function tlsOf(env: Environment, secure: boolean): ConnectionOptions | undefined {
  const given = Object.entries({
    ca: readNamedFile(env, "MILLRACE_REDIS_TLS_CA_FILE"),
    cert: readNamedFile(env, "MILLRACE_REDIS_TLS_CERT_FILE"),
    key: readNamedFile(env, "MILLRACE_REDIS_TLS_KEY_FILE"),
    servername: env.MILLRACE_REDIS_TLS_SERVERNAME,
  }).filter(([, value]) => value);
  return secure || given.length > 0 ? Object.fromEntries(given) : undefined;
}

function readNamedFile(env: Environment, name: string): string | undefined {
  const path = env[name];
  try {
    return path ? readFileSync(path, "utf8") : undefined;
  } catch (error) {
    throw new UsageError(`${name} names a file that cannot be read: ${messageOf(error)}`);
  }
}

function wholeNumberOf(env: Environment, name: string): number | undefined {
  const text = env[name];
  if (text && !/^\d+$/.test(text)) throw new UsageError(`${name} must be a whole number, and is "${text}".`);
  return text ? Number(text) : undefined;
}
