/**
 * The runs that the fleet should be working on. Workers keep one BullMQ job in the runs queue for each entry, so a
 * submitter need not load BullMQ, and whoever still knows of a run can bring it back after Redis has lost it.
 */

import { randomUUID } from "node:crypto";
import { sha256 } from "../../base/index.js";
import type { RunAddress } from "../../ledger/index.js";
import type { Link } from "./link.js";
import { announcements, newsOf } from "./messages.js";

export interface RunEntry extends RunAddress {
  /** Stands for the address in keys, channels and job ids. */
  readonly key: string;
  /** New each time the run is handed to the fleet. It is the id of the run's BullMQ job. */
  readonly dispatch: string;
  /** The submitter's version of Millrace. */
  readonly version: string;
}

const REMEMBERED_WORK_DIRS = 20;

const DELETE_IF_DISPATCH = `
local entry = redis.call("HGET", KEYS[1], ARGV[1])
if entry and ARGV[2] ~= "" and cjson.decode(entry).dispatch ~= ARGV[2] then return 0 end
redis.call("HDEL", KEYS[1], ARGV[1])
redis.call("DEL", KEYS[2], KEYS[3])
return 1`;

export function keyOf({ workDir, id }: RunAddress): string {
  return `r${sha256(`${workDir}\n${id}`).slice(0, 15)}`;
}

export function newEntry(run: RunAddress, version: string): RunEntry {
  const key = keyOf(run);
  return { workDir: run.workDir, id: run.id, key, dispatch: `${key}-${randomUUID().slice(0, 8)}`, version };
}

/** Replaces any earlier entry of the run, whose coordinator then steps down. */
export async function register(link: Link, entry: RunEntry): Promise<void> {
  const stored = link.redis.hset(link.key("registry"), entry.key, JSON.stringify(entry));
  await Promise.all([stored, resetDeclinedTime(link, entry.key)]);
  await announce(link, entry);
}

/** Restores an entry that Redis has lost, and returns the entry that is now registered. */
export async function keepRegistered(link: Link, entry: RunEntry): Promise<RunEntry> {
  const current = await findEntry(link, entry.key);
  if (current) return current;
  if (await link.redis.hsetnx(link.key("registry"), entry.key, JSON.stringify(entry))) await announce(link, entry);
  return entry;
}

/** Given a dispatch, it leaves a later one alone, and returns false. */
export async function unregister(link: Link, key: string, dispatch = ""): Promise<boolean> {
  const keys = [link.key("registry"), link.key("backlog", key), link.key("declined", key)];
  if (!(await link.redis.eval(DELETE_IF_DISPATCH, keys.length, ...keys, key, dispatch))) return false;
  await Promise.all([link.publish(newsOf(key), {}), link.publish(announcements, { kind: "ended", run: key })]);
  return true;
}

export async function findEntry(link: Link, key: string): Promise<RunEntry | undefined> {
  const entry = await link.redis.hget(link.key("registry"), key);
  return entry === null ? undefined : JSON.parse(entry);
}

export async function listEntries(link: Link): Promise<RunEntry[]> {
  return (await link.redis.hvals(link.key("registry"))).map((entry) => JSON.parse(entry));
}

/** Those of the registered runs, then the latest others. */
export async function listWorkDirs(link: Link): Promise<string[]> {
  const [entries, recent] = await Promise.all([listEntries(link), link.redis.zrevrange(link.key("work-dirs"), 0, -1)]);
  return [...new Set([...entries.map((entry) => entry.workDir), ...recent])];
}

export async function recordBacklog(link: Link, key: string, tasks: number, lifetime: number): Promise<void> {
  await link.redis.set(link.key("backlog", key), tasks, "PX", lifetime);
}

/** Adds to the time for which every worker has declined a run, and returns the sum, in milliseconds. */
export function addDeclinedTime(link: Link, key: string, milliseconds: number): Promise<number> {
  return link.redis.incrby(link.key("declined", key), milliseconds);
}

export async function resetDeclinedTime(link: Link, key: string): Promise<void> {
  await link.redis.del(link.key("declined", key));
}

/** A run whose coordinator has not spoken yet counts as one task. */
export async function countBacklog(link: Link, entries: readonly RunEntry[]): Promise<number> {
  const counts = entries.length > 0 ? await link.redis.mget(entries.map(({ key }) => link.key("backlog", key))) : [];
  return counts.reduce((sum, count) => sum + Number(count ?? 1), 0);
}

async function announce(link: Link, entry: RunEntry): Promise<void> {
  await Promise.all([
    link.publish(announcements, { kind: "enqueued", run: entry.key }),
    link.redis.zadd(link.key("work-dirs"), Date.now(), entry.workDir),
    link.redis.zremrangebyrank(link.key("work-dirs"), 0, -REMEMBERED_WORK_DIRS - 1),
  ]);
}
