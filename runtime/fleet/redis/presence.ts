/** Which workers are alive. Each keeps renewing a record that expires by Redis's clock. */
import type { Link } from "./link.js";

const QUOTED_REFUSALS = 3;

export interface WorkerInfo {
  readonly id: string;
  readonly hostname: string;
  readonly pid: number;
  /** The storage host that it is beside, from `--host`. */
  readonly host?: string;
  /** Millrace's version. */
  readonly version: string;
  /** Milliseconds since 1970. */
  readonly startedAt: number;
  /** The tasks that it runs at once. */
  readonly slots: number;
  readonly busy: number;
  /** True once it has been told to stop. */
  readonly draining: boolean;
  /** Why it takes no part in a run, by the run's dispatch. */
  readonly declined: Readonly<Record<string, string>>;
}

export async function announceWorker(link: Link, worker: WorkerInfo, lifetime: number): Promise<void> {
  await Promise.all([
    link.redis.set(link.key("worker", worker.id), JSON.stringify(worker), "PX", lifetime),
    link.redis.sadd(link.key("workers"), worker.id),
  ]);
}

export async function withdrawWorker(link: Link, id: string): Promise<void> {
  await Promise.all([link.redis.del(link.key("worker", id)), link.redis.srem(link.key("workers"), id)]);
}

/** The live workers, oldest first. */
export async function listWorkers(link: Link): Promise<WorkerInfo[]> {
  const ids = await link.redis.smembers(link.key("workers"));
  if (ids.length === 0) return [];
  const records = await link.redis.mget(ids.map((id) => link.key("worker", id)));
  const expired = ids.filter((_, index) => records[index] === null);
  if (expired.length > 0) await link.redis.srem(link.key("workers"), expired);
  const workers = records.flatMap((record): WorkerInfo[] => (record === null ? [] : [JSON.parse(record)]));
  return workers.sort((a, b) => a.startedAt - b.startedAt);
}

/** Those that are staying, and have not declined the dispatch. */
export function willing(workers: readonly WorkerInfo[], dispatch: string): WorkerInfo[] {
  return workers.filter((worker) => !worker.draining && worker.declined[dispatch] === undefined);
}

/** Whether there are workers that are staying, and every one has declined the dispatch. */
export function declinedByAll(workers: readonly WorkerInfo[], dispatch: string): boolean {
  return workers.some(({ draining }) => !draining) && willing(workers, dispatch).length === 0;
}

export function slotsOf(workers: readonly WorkerInfo[]): number {
  return workers.reduce((slots, worker) => slots + (worker.draining ? 0 : worker.slots), 0);
}

/** Why no worker is on a dispatch, if that is so. `refused` if there are workers, and every one has declined it. */
export async function obstacleTo(
  link: Link,
  dispatch: string,
): Promise<{ readonly message: string; readonly refused?: true } | undefined> {
  const workers = await listWorkers(link);
  if (willing(workers, dispatch).length > 0) return undefined;
  const refusals = new Map(
    workers.filter(({ draining }) => !draining).map(({ id, declined }) => [declined[dispatch], id]),
  );
  if (refusals.size === 0) {
    const command = `millrace worker --redis ${link.settings.label}`;
    return { message: `No workers are connected, so the run is waiting. Start one with: ${command}` };
  }
  const lines = [...refusals].slice(0, QUOTED_REFUSALS).map(([reason, id]) => `Worker ${id}: ${reason}`);
  return { message: ["No worker can take this run.", ...lines].join("\n"), refused: true };
}
