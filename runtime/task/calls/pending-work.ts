/** Watches, through Node's async hooks, for work that will call back once: timers, requests, compression, replies. */
import { createHook } from "node:async_hooks";
import { subscribe, unsubscribe } from "node:diagnostics_channel";

/** A reply that is still arriving may pause for this long. */
const REPLY_PAUSE_MS = 1000;
const FIRST_SWEEP = 1024;
/** These run before the event loop turns, or only carry other work. */
const NO_WORK = /^(PROMISE|TickObject|Microtask|Immediate|HTTP\w+|FILEHANDLE|DIRHANDLE|DNSCHANNEL)$/;
const STREAM = /^(TCP|TLS|PIPE)WRAP$/;
/** Each stays open for as long as it is referenced, and its end is a callback. */
const CHILD = /^(PROCESSWRAP|WORKER)$/;
/** Node's own requests, and those of native addons, are known by their names alone. */
const REQUEST = /REQ|QUERY|CONNECT|WRITE|SHUTDOWN|WORK|ASYNC/i;

/** The members of Node's resources that tell their state. */
interface Resource {
  hasRef?(): boolean | undefined;
  /** Timers. */
  readonly _destroyed?: boolean;
  readonly _repeat?: number | null;
  readonly _idleTimeout?: number;
  /** Compression holds its input while it works. */
  readonly buffer?: unknown;
  /** Cryptography has no callback when it is called synchronously. */
  readonly ondone?: unknown;
  /** Streams. A TLS stream's parent is its socket. */
  readonly bytesWritten?: number;
  readonly _parent?: Resource;
}

interface Work {
  readonly type: string;
  readonly resource: WeakRef<Resource>;
  readonly begunAt: number;
  called?: boolean;
}

/** For each socket, when it last received something, and how much it had sent by then. */
const lastReplies = new WeakMap<Resource, { readonly at: number; readonly sent: number }>();
const works = new Map<number, Work>();
let sweepAt = FIRST_SWEEP;
let watchers = 0;

const hook = createHook({
  init(id, type, _trigger, resource) {
    if (type === "PROMISE" || NO_WORK.test(type)) return;
    if (works.size >= sweepAt) sweep();
    works.set(id, { type, resource: new WeakRef(resource), begunAt: performance.now() });
  },
  before(id) {
    const work = works.get(id);
    if (!work) return;
    work.called = true;
    const stream = STREAM.test(work.type) ? work.resource.deref() : undefined;
    const socket = stream?._parent ?? stream;
    if (socket) lastReplies.set(socket, { at: performance.now(), sent: socket.bytesWritten ?? 0 });
  },
});

/** When each `fetch` that has no answer yet began. Its first request compiles a parser, which no async hook reports. */
const fetches = new Map<object, number>();
const requestIn = (message: unknown): object => (message as { request: object }).request;
const endFetch = (message: unknown): unknown => fetches.delete(requestIn(message));
const FETCH_EVENTS = Object.entries({
  "undici:request:create": (message: unknown): unknown => fetches.set(requestIn(message), performance.now()),
  "undici:request:headers": endFetch,
  "undici:request:error": endFetch,
});

export function startWatching(): void {
  if (watchers++ > 0) return;
  hook.enable();
  for (const [name, listener] of FETCH_EVENTS) subscribe(name, listener);
}

export function stopWatching(): void {
  if (--watchers > 0) return;
  hook.disable();
  for (const [name, listener] of FETCH_EVENTS) unsubscribe(name, listener);
  fetches.clear();
}

/**
 * Whether work that began after `since` is under way, or any connection awaits a reply. Intervals, idle connections,
 * whatever is unreferenced, and timers that are due after `deadline` do not count. Times are `performance.now()`.
 */
export function hasPendingWork(since: number, deadline: number): boolean {
  if ([...fetches.values()].some((begunAt) => begunAt >= since)) return true;
  sweep();
  return [...works.values()].some((work) => {
    const resource = work.resource.deref() ?? {};
    if (STREAM.test(work.type)) return resource.hasRef?.() === true && awaitsReply(work.type, resource, since);
    if (work.begunAt < since || resource.hasRef?.() === false) return false;
    if (work.type === "ZLIB") return Boolean(resource.buffer);
    return work.begunAt + (resource._idleTimeout ?? 0) < deadline;
  });
}

/** A pipe may be one-way, so having written to it does not mean that a reply is due. */
function awaitsReply(type: string, socket: Resource, since: number): boolean {
  const { at = 0, sent = 0 } = lastReplies.get(socket) ?? {};
  const asked = type === "TCPWRAP" && (socket.bytesWritten ?? 0) > sent;
  return asked || (at > since && performance.now() - at < REPLY_PAUSE_MS);
}

function sweep(): void {
  for (const [id, work] of works) if (!mayCallBack(work)) works.delete(id);
  sweepAt = Math.max(FIRST_SWEEP, 2 * works.size);
}

function mayCallBack({ type, resource: held, called }: Work): boolean {
  const resource = held.deref();
  if (!resource) return false;
  if (type === "Timeout") return !resource._destroyed && !resource._repeat;
  if (type === "ZLIB" || STREAM.test(type)) return true;
  if (CHILD.test(type)) return !called && resource.hasRef?.() !== undefined;
  return !called && !resource.hasRef && (type.endsWith("REQUEST") ? Boolean(resource.ondone) : REQUEST.test(type));
}
