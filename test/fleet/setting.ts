/** What the fleet's test files share: a fleet for each test, and the result of an undisturbed local run. */
import { spawnSync } from "node:child_process";
import { mkdirSync } from "node:fs";
import { expect, onTestFinished } from "vitest";
import { type FleetOptions, type FleetProcess, TestFleet } from "../support/fleet.js";
import { GatedJob, type GatedJobOptions } from "../support/gated-job.js";
import { makeFolder } from "../support/project.js";
import { millrace } from "../support/run.js";

/** Short enough to wait out. A busy machine may lose locks under it, so tests that use it do not count starts. */
export const SHORT_LEASE = "1s";

export const hasNamespaces = spawnSync("unshare", ["--map-root-user", "--mount", "true"]).status === 0;

const jobs = makeFolder();

/** Runs a process that sees an empty folder in place of this one. */
export function hiding(folder: string) {
  mkdirSync(folder, { recursive: true });
  const script = 'mount -t tmpfs none "$0" && exec "$@"';
  return { wrapper: ["unshare", "--map-root-user", "--mount", "sh", "-c", script, folder] };
}

export async function startFleet(options: FleetOptions): Promise<TestFleet> {
  const fleet = await TestFleet.start(options);
  onTestFinished(() => fleet.stop());
  return fleet;
}

export function gatedJob(fleet: TestFleet, options: GatedJobOptions = {}): GatedJob {
  return new GatedJob(fleet.folder, { ...options, jobs });
}

async function runUndisturbed() {
  const job = new GatedJob(makeFolder(), { jobs });
  const { counters } = JSON.parse((await millrace(job.args("--json"))).stdout);
  return { counters, files: job.written() };
}

let undisturbed: ReturnType<typeof runUndisturbed> | undefined;

/** For a job of the default size, and a command that prints its summary or report as JSON. */
export async function expectUndisturbed(job: GatedJob, command: FleetProcess): Promise<void> {
  const { status, stdout, stderr } = await command.ended;
  expect(status, stderr).toBe(0);
  undisturbed ??= runUndisturbed();
  expect({ counters: JSON.parse(stdout).counters, files: job.written() }).toEqual(await undisturbed);
}
