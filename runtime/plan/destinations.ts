/** Decides where each output goes, and refuses a place where it could harm something. */

import { readdirSync } from "node:fs";
import { basename, dirname, isAbsolute } from "node:path";
import { MAIN_OUTPUT } from "../../dsl/job.js";
import {
  childOf,
  isEnvReference,
  isLocal,
  isWithin,
  orUndefined,
  remembered,
  resolveEnv,
  UsageError,
} from "../base/index.js";
import type { Split } from "../formats/index.js";
import { type BoundOutput, REJECTED_OUTPUT } from "../job/index.js";
import { cacheSettings, type Destination, endedFolder, foldersOf, type RunPlan, runsFolder } from "../ledger/index.js";
import { storageFor } from "../storage/index.js";
import { byName, realFolder, realPath } from "./locations.js";

export function destinationsOf(
  plan: RunPlan,
  outputs: Readonly<Record<string, BoundOutput>>,
): Record<string, Destination> {
  const given = byName(plan.request.output, "output", Object.keys(outputs));
  const shared = outputs[MAIN_OUTPUT].format.commit ? undefined : given[MAIN_OUTPUT]?.[0];
  const destinations: Record<string, Destination> = {};
  for (const [name, { format, options }] of Object.entries(outputs)) {
    if (format.discards) continue;
    const location = given[name]?.[0] ?? (format.commit ? undefined : shared);
    if (location === undefined) throw new UsageError(`The job needs ${outputFlag(name)}.`);
    destinations[name] = format.commit
      ? { target: location, replaces: (options as { mode?: unknown }).mode === "replace" }
      : { folder: realFolder(location, "--output") };
  }
  if (plan.request.maxBadRecords > 0) {
    const lasting = childOf(plan.workDir, "rejected", plan.id);
    destinations[REJECTED_OUTPUT] = { folder: shared === undefined ? lasting : realFolder(shared, "--output") };
  }
  return destinations;
}

/** Adds destinations to a plan, and checks the folders that are new to it. */
export async function withDestinations(plan: RunPlan, destinations: RunPlan["destinations"]): Promise<RunPlan> {
  const { workDir, request } = plan;
  const newFolders = [...plan.newFolders];
  for (const folder of foldersOf({ destinations }).filter((one) => !foldersOf(plan).includes(one))) {
    const info = await (await storageFor(folder)).stat(folder);
    if (info && !info.folder) throw new UsageError(`The output ${folder} is a file. --output takes a folder.`);
    if (!info) newFolders.push(folder);
    refuseInputs(folder, plan.inputs);
    if (request.jobFolder && isWithin(realPath(request.jobFolder), folder)) refuse(folder, "holds the job's own code");
    if (isWithin(workDir, folder)) refuse(folder, `holds the work directory ${workDir}`);
    if (
      [endedFolder(workDir), runsFolder(workDir), cacheSettings(workDir, 0).folder].some((ours) =>
        isWithin(folder, ours),
      )
    ) {
      refuse(folder, "is part of the work directory");
    }
  }
  return { ...plan, destinations: { ...plan.destinations, ...destinations }, newFolders };
}

/** Throws if a step reads anything in an output folder. A pattern or a link can lead there from anywhere. */
export function refuseOverlap(plan: RunPlan, locations: readonly string[], splits: readonly Split[]): void {
  for (const folder of foldersOf(plan)) {
    refuseInputs(folder, locations);
    const files = plan.newFolders.includes(folder) ? [] : realFiles(splits.map((split) => split.path));
    const inside = files.find((path) => isWithin(path, folder));
    if (inside !== undefined) refuse(folder, `holds the input ${inside}`);
  }
}

function refuseInputs(folder: string, locations: readonly string[]): void {
  for (const input of locations.map(realInput)) {
    if (isWithin(input, folder)) refuse(folder, input === folder ? "is also an input" : `holds the input ${input}`);
    // Readers skip what is under a name that starts with . or _.
    const read = isWithin(folder, input) && !/\/[._]/.test(folder.slice(childOf(input).length));
    if (read) refuse(folder, `is inside the input ${input}, so a later run would read it`);
  }
}

function refuse(folder: string, reason: string): never {
  throw new UsageError(`The output folder ${folder} ${reason}. Choose another.`);
}

/** Resolves each folder once, and a file only if it is a link. URLs and labels stay as they are. */
function realFiles(paths: readonly string[]): string[] {
  const folders = new Map<string, { real: string; links: Set<string> }>();
  return [...new Set(paths)].map((path) => {
    if (!isAbsolute(path)) return path;
    const parent = dirname(path);
    const folder = remembered(folders, parent, () => ({ real: realPath(parent), links: linksIn(parent) }));
    const name = basename(path);
    return folder.links.has(name) ? realPath(path) : `${folder.real}/${name}`;
  });
}

function linksIn(folder: string): Set<string> {
  const entries = orUndefined(() => readdirSync(folder, { withFileTypes: true })) ?? [];
  return new Set(entries.filter((entry) => entry.isSymbolicLink()).map((entry) => entry.name));
}

function realInput(location: string): string {
  const path = isEnvReference(location) ? resolveEnv(location) : location;
  if (isLocal(path)) return realPath(path.replace(/^sqlite:/, ""));
  return childOf(path);
}

export function outputFlag(output: string): string {
  return `--output ${output === MAIN_OUTPUT ? "" : `${output}=`}PATH`;
}
