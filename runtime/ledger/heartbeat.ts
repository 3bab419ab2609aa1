/** Tells whether anyone is still driving a run. It is only a hint: safety comes from the decision log. */
import { hostname } from "node:os";
import { codeOf } from "../base/index.js";

const STALE_MS = 30_000;

export interface Heartbeat {
  readonly at: number;
  /** Absent on a fleet, where another process takes over from one that dies. */
  readonly process?: { readonly host: string; readonly pid: number };
}

export function heartbeat(fleet: boolean): Heartbeat {
  return { at: Date.now(), process: fleet ? undefined : { host: hostname(), pid: process.pid } };
}

export function isBeating(beat: Heartbeat | undefined): boolean {
  if (!beat || Date.now() - beat.at > STALE_MS) return false;
  if (beat.process?.host !== hostname()) return true;
  try {
    return process.kill(beat.process.pid, 0);
  } catch (error) {
    return codeOf(error) === "EPERM";
  }
}
