/** What this machine, or the container that we are in, lets us use. */
import { readFileSync } from "node:fs";
import { availableParallelism, totalmem } from "node:os";

export function memoryLimit(): number {
  return Math.min(totalmem(), process.constrainedMemory() || Number.POSITIVE_INFINITY);
}

/** Node 20 ignores a container's CPU quota. */
export function cpuLimit(cgroup = "/sys/fs/cgroup"): number {
  const [quota, period] = readText(`${cgroup}/cpu.max`)?.split(" ") ?? [
    readText(`${cgroup}/cpu/cpu.cfs_quota_us`),
    readText(`${cgroup}/cpu/cpu.cfs_period_us`),
  ];
  const cores = Math.ceil(Number(quota) / Number(period));
  return cores > 0 ? Math.min(cores, availableParallelism()) : availableParallelism();
}

/** One task a core, as far as memory allows. */
export function defaultSlots(taskMemory: number, cores = cpuLimit(), memory = memoryLimit()): number {
  return Math.max(1, Math.min(cores, Math.floor((0.8 * memory) / taskMemory)));
}

/** A process's resident bytes, where the system tells. */
export function residentBytes(pid: number): number | undefined {
  const kilobytes = /^RssAnon:\s*(\d+)/m.exec(readText(`/proc/${pid}/status`) ?? "")?.[1];
  return kilobytes === undefined ? undefined : Number(kilobytes) * 1024;
}

function readText(path: string): string | undefined {
  try {
    return readFileSync(path, "utf8");
  } catch {
    return undefined;
  }
}
