/** Decides who may talk to the dashboard. There are no cookies, so another site has nothing to borrow. */
import { timingSafeEqual } from "node:crypto";
import { BlockList, isIP } from "node:net";
import { hostname } from "node:os";
import type { MiddlewareHandler } from "hono";
import { HTTPException } from "hono/http-exception";
import { sha256, UsageError } from "../base/index.js";

const TOKEN = /^[!-~]{16,}$/;
const LOOPBACK = new BlockList();
LOOPBACK.addSubnet("127.0.0.0", 8);
LOOPBACK.addAddress("::1", "ipv6");

export interface Exposure {
  /** The address to listen on. */
  readonly host: string;
  readonly token?: string;
  /** Further names that browsers use. Each may be several, with commas between. */
  readonly allowHost?: readonly string[];
}

export function checkExposure({ host, token, allowHost = [] }: Exposure): void {
  const advice = "Make one with `openssl rand -hex 16`, and give it as MILLRACE_UI_TOKEN or --token.";
  if (token) {
    if (!TOKEN.test(token)) throw new UsageError(`A token is 16 or more ASCII characters, with no space. ${advice}`);
  } else if (!isLoopback(host) || allowHost.length > 0) {
    const flag = isLoopback(host) ? "--allow-host" : `--host ${host || '""'}`;
    throw new UsageError(`${flag} lets other machines see and cancel runs, so it needs a token. ${advice}`);
  }
}

/** Stops DNS rebinding, in which a stranger's name comes to point here. An address cannot be rebound. */
export function knownHostsOnly({ host, allowHost = [] }: Exposure): MiddlewareHandler {
  const exposed = !isLoopback(host);
  const given = [...allowHost.flatMap((names) => names.split(",")), ...(exposed ? [host, hostname()] : [])];
  const names = new Set(given.map((name) => nameIn(name.trim())));
  return (c, next) => {
    const name = nameIn(c.req.header("host") ?? "");
    if (name && (isLoopback(name) || names.has(name) || (exposed && isIP(name)))) return next();
    throw new HTTPException(403, { message: "The dashboard does not answer to this name. --allow-host adds one." });
  };
}

/** A write must also carry a header that no form can send, and that another site's script would need leave for. */
export const sameOriginOnly: MiddlewareHandler = (c, next) => {
  const { origin, host, "sec-fetch-site": site = "none", "x-millrace": mark } = c.req.header();
  const own = origin === undefined || origin === `http://${host}` || origin === `https://${host}`;
  const reads = c.req.method === "GET" || c.req.method === "HEAD";
  if (own && (site === "same-origin" || site === "none") && (reads || mark)) return next();
  throw new HTTPException(403, { message: "The dashboard takes requests from its own page only." });
};

export function tokenHoldersOnly({ token }: Exposure): MiddlewareHandler {
  const digest = (text: string): Buffer => Buffer.from(sha256(text));
  return (c, next) => {
    if (!token || timingSafeEqual(digest(c.req.header("authorization") ?? ""), digest(`Bearer ${token}`)))
      return next();
    c.header("WWW-Authenticate", "Bearer");
    throw new HTTPException(401, { message: "The dashboard needs its token." });
  };
}

function isLoopback(host: string): boolean {
  const family = isIP(host);
  return family === 0 ? host.toLowerCase() === "localhost" : LOOPBACK.check(host, family === 6 ? "ipv6" : "ipv4");
}

/** Without its port, which a tunnel or a container may change. */
function nameIn(authority: string): string | undefined {
  const [, address, name] = /^(?:\[([\da-f:.]+)\]|([\w.-]+))(?::\d+)?$/.exec(authority.toLowerCase()) ?? [];
  return address ?? name;
}
