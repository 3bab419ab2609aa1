/** What this machine or container may use. Node 20 counts the host's cores, whatever the container's CPU quota. */

import { existsSync, readFileSync } from "node:fs";
import { availableParallelism, totalmem } from "node:os";
import { join } from "node:path";
import { orUndefined } from "../base/index.js";

const CGROUP_ROOT = "/sys/fs/cgroup";
/** What Node itself takes in a task process, beside the task's own memory. */
const PROCESS_BYTES = 64 * 2 ** 20;
/** Kept for the process that owns the pool. */
const OWNER_BYTES = 128 * 2 ** 20;

/** The cores that can be kept busy: at least one. */
export function availableCpus(cgroupRoot: string = CGROUP_ROOT): number {
  const version2 = readWords(cgroupRoot, "cpu.max");
  const version1 = ["quota", "period"].flatMap((name) => readWords(cgroupRoot, `cpu/cpu.cfs_${name}_us`));
  const [quota, period] = (version2.length > 0 ? version2 : version1).map(Number);
  return Math.min(availableParallelism(), quota > 0 ? Math.ceil(quota / period) : Number.POSITIVE_INFINITY);
}

export function availableMemory(): number {
  return Math.min(totalmem(), process.constrainedMemory() || Number.POSITIVE_INFINITY);
}

/** A task for each core, as far as memory allows, and never fewer than one. */
export function defaultSlots(
  taskMemory: number,
  cpus: number = availableCpus(),
  memory: number = availableMemory(),
): number {
  return Math.max(1, Math.min(cpus, Math.floor((memory - OWNER_BYTES) / (taskMemory + PROCESS_BYTES))));
}

/** What Linux tells of a process. Empty on other systems, and once the process has gone. */
export function processStatus(pid: number | undefined): string {
  return orUndefined(() => readFileSync(`/proc/${pid}/status`, "latin1")) ?? "";
}

function readWords(folder: string, name: string): string[] {
  const path = join(folder, name);
  return existsSync(path) ? readFileSync(path, "utf8").trim().split(" ") : [];
}
