/** How a task process is started: its V8 flags, its limits, its time zone and its locale. */

import { readlinkSync } from "node:fs";
import { KEEP_CODE_FLAG, orUndefined, PLAIN_ZOD_VARIABLE } from "../base/index.js";
import { availableMemory } from "./capacity.js";

const MB = 2 ** 20;
export const DEFAULT_TASK_MEMORY = 256 * MB;
const MAX_DEFAULT_HEAP = 4096 * MB;
/** A small young generation leaves room in the CPU cache for the combiner's table. */
const SEMI_SPACE_MB = 4;
const V8_VERSION = Number.parseFloat(process.versions.v8);
/** Those of Node 20, and of 22 to 26. V8 refuses a flag that it does not know, so any other is left to its defaults. */
const IS_TUNED = V8_VERSION === 11.3 || (V8_VERSION >= 12.4 && V8_VERSION <= 14.6);
/** A record's calls are inlined whole. A small heap needs no full collection. */
const TUNING = [
  "--always-sparkplug",
  // One unlucky collection would have a loop's short-lived objects allocated in the old generation from then on.
  "--no-allocation-site-pretenuring",
  // Or else a branch that only a function's first calls take would look unused, and deoptimize it later.
  "--no-lazy-feedback-allocation",
  "--max-inlined-bytecode-size-cumulative=1500",
  "--max-inlined-bytecode-size-small=60",
  "--initial-old-space-size=32",
  // Every core has a task. A compiler's thread would wait for one, while the task went on in slow code.
  "--no-concurrent-recompilation",
  "--no-concurrent-osr",
  // Lukewarm code is not worth the time of compiling it.
  V8_VERSION < 12 ? "--interrupt-budget=250000" : "--invocation-count-for-turbofan=10000",
];
/** Node itself, its young generation and compiled code. */
const PROCESS_OVERHEAD = 192 * MB;

export interface ProcessProfile {
  /** `--task-memory`, if it was given. */
  readonly memory?: number;
  readonly timeZone: string;
  readonly locale: string;
  /** For a run of a built bundle, which loads no compiler. */
  readonly isBuilt?: boolean;
}

/** This process's own time zone and locale. */
export function currentProfile(memory?: number): ProcessProfile {
  const { TZ, LC_ALL, LC_MESSAGES, LANG } = process.env;
  return { memory, timeZone: TZ || systemTimeZone(), locale: LC_ALL || LC_MESSAGES || LANG || "C" };
}

/** Without `--task-memory`, the job's own objects may grow into the slot's share of the machine. */
export function heapLimit(profile: ProcessProfile, slots: number): number {
  const share = (0.6 * availableMemory()) / slots - PROCESS_OVERHEAD;
  return profile.memory ?? Math.min(MAX_DEFAULT_HEAP, Math.max(DEFAULT_TASK_MEMORY, share));
}

/** A heap limit does not cover Buffers, so a process that grows past this is killed. */
export function residentLimit(profile: ProcessProfile, slots: number): number {
  return heapLimit(profile, slots) + (profile.memory ?? DEFAULT_TASK_MEMORY) + PROCESS_OVERHEAD;
}

export function nodeFlags(profile: ProcessProfile, slots: number): string[] {
  return [
    `--max-old-space-size=${Math.max(64, Math.floor(heapLimit(profile, slots) / MB))}`,
    `--min-semi-space-size=${SEMI_SPACE_MB}`,
    `--max-semi-space-size=${SEMI_SPACE_MB}`,
    // Every core has a task, and handing a collection to other threads costs more than it saves.
    "--single-threaded-gc",
    KEEP_CODE_FLAG,
    ...(IS_TUNED ? TUNING : []),
    // Under a high limit V8 would let garbage grow to four times the live heap.
    "--heap-growing-percent=50",
  ];
}

export function environmentOf(profile: ProcessProfile): NodeJS.ProcessEnv {
  const zod = profile.isBuilt && { [PLAIN_ZOD_VARIABLE]: "1" };
  return { ...process.env, TZ: profile.timeZone, LC_ALL: profile.locale, ...zod };
}

/** Asking `Intl` loads ICU's data, which takes longer than planning a small job. */
function systemTimeZone(): string {
  const zone = orUndefined(() => readlinkSync("/etc/localtime"))?.split("zoneinfo/")[1];
  return zone || Intl.DateTimeFormat().resolvedOptions().timeZone;
}
