/** Decides where each output goes, and refuses a place where it could harm something. */
import { readdirSync } from "node:fs";
import { basename, dirname, isAbsolute } from "node:path";
import { MAIN_OUTPUT } from "../../dsl/job.js";
import { childOf, isEnvReference, isLocal, isWithin, resolveEnv, UsageError } from "../base/index.js";
import { type BoundOutput, type JobPlan, REJECTED_OUTPUT } from "../job/index.js";
import { type Destination, endedFolder, type RunAddress, runsFolder } from "../ledger/index.js";
import { storageFor } from "../storage/index.js";
import { realFolder, realPath, type Secrets } from "./locations.js";

interface Request {
  readonly outputs: Readonly<Record<string, BoundOutput>>;
  readonly given: Readonly<Record<string, readonly string[]>>;
  readonly keepsBadRecords: boolean;
  readonly address: RunAddress;
  readonly secrets: Secrets;
}

export function destinationsOf({
  outputs,
  given,
  keepsBadRecords,
  address,
  secrets,
}: Request): Record<string, Destination> {
  const one = (name: string): string | undefined => {
    if (given[name]?.length > 1) throw new UsageError(`${flagOf(name)} is given more than once. It takes one place.`);
    return given[name]?.[0];
  };
  const shared = outputs[MAIN_OUTPUT].format.commit ? undefined : one(MAIN_OUTPUT);
  const destinations: Record<string, Destination> = {};
  for (const [name, { format, options }] of Object.entries(outputs)) {
    if (format.discards) continue;
    const location = one(name) ?? (format.commit ? undefined : shared);
    if (location === undefined) throw new UsageError(`The job needs ${flagOf(name)}.`);
    destinations[name] = format.commit
      ? { target: secrets.storable(location), replaces: (options as { mode?: unknown }).mode === "replace" }
      : { folder: realFolder(location, "--output") };
  }
  if (keepsBadRecords) {
    const lasting = childOf(address.workDir, "rejected", address.id);
    destinations[REJECTED_OUTPUT] = { folder: shared === undefined ? lasting : realFolder(shared, "--output") };
  }
  return destinations;
}

interface Surroundings {
  readonly inputs: readonly string[];
  readonly plan: JobPlan;
  readonly workDir: string;
  readonly jobFolder?: string;
}

/** Says whether the folder exists. */
export async function checkFolder(
  folder: string,
  { inputs, plan, workDir, jobFolder }: Surroundings,
): Promise<boolean> {
  const refuse = (reason: string): never => {
    throw new UsageError(`The output folder ${folder} ${reason}. Choose another.`);
  };
  const info = await (await storageFor(folder)).stat(folder);
  if (info && !info.folder) throw new UsageError(`The output ${folder} is a file. --output takes a folder.`);
  for (const input of inputs.map(realInput)) {
    if (isWithin(input, folder)) refuse(input === folder ? "is also an input" : `holds the input ${input}`);
    // Readers skip what is under a name that starts with . or _.
    const read = isWithin(folder, input) && !/\/[._]/.test(folder.slice(childOf(input).length));
    if (read) refuse(`is inside the input ${input}, so a later run would read it`);
  }
  if (jobFolder !== undefined && isWithin(realPath(jobFolder), folder)) refuse("holds the job's own code");
  if (isWithin(workDir, folder)) refuse(`holds the work directory ${workDir}`);
  if (isWithin(folder, endedFolder(workDir)) || isWithin(folder, runsFolder(workDir)))
    refuse("is part of the work directory");
  if (!info) return false;
  // A pattern or a link can lead into the folder from anywhere.
  const splits = [...plan.maps.flatMap((map) => map.splits), ...Object.values(plan.settings.side).flat()];
  const inside = realFiles(splits.map((split) => split.path)).find((path) => isWithin(path, folder));
  if (inside !== undefined) refuse(`holds the input ${inside}`);
  return true;
}

/** Resolves each folder once, and a file only if it is a link. URLs and labels stay as they are. */
function realFiles(paths: readonly string[]): string[] {
  const folders = new Map<string, { real: string; links: Set<string> }>();
  return [...new Set(paths)].map((path) => {
    if (!isAbsolute(path)) return path;
    const parent = dirname(path);
    const folder = folders.get(parent) ?? { real: realPath(parent), links: linksIn(parent) };
    folders.set(parent, folder);
    const name = basename(path);
    return folder.links.has(name) ? realPath(path) : `${folder.real}/${name}`;
  });
}

function linksIn(folder: string): Set<string> {
  try {
    const entries = readdirSync(folder, { withFileTypes: true });
    return new Set(entries.filter((entry) => entry.isSymbolicLink()).map((entry) => entry.name));
  } catch {
    return new Set();
  }
}

function realInput(location: string): string {
  const path = isEnvReference(location) ? resolveEnv(location) : location;
  if (isLocal(path)) return realPath(path.replace(/^sqlite:/, ""));
  return childOf(path);
}

function flagOf(output: string): string {
  return `--output ${output === MAIN_OUTPUT ? "" : `${output}=`}PATH`;
}
