/** Plans a run of a loaded job, stores the plan, and claims the output folders. Nothing runs until it is driven. */

import { randomBytes } from "node:crypto";
import { posix } from "node:path";
import { envNamesOf, inputsOf, type JobDeclaration, MAIN_OUTPUT, stageOptionsOf, timeoutOf } from "../../dsl/job.js";
import { childOf, hidePasswords, UsageError, version } from "../base/index.js";
import { claimFolders, releaseClaims, type Sinks } from "../commit/index.js";
import {
  type Bundle,
  outputFormatsOf,
  paramsOf,
  type StepSettings,
  type StoredParams,
  storeParams,
  type WiredJob,
} from "../job/index.js";
import {
  blankReport,
  claimName,
  endedPath,
  Files,
  foldersOf,
  heartbeat,
  locationVariables,
  type Progress,
  type RunAddress,
  type RunPlan,
  RunStore,
  rejectedPrefixOf,
  runFolder,
  type StagePolicy,
  timeOf,
  WORK_FORMAT,
} from "../ledger/index.js";
import { currentProfile, DEFAULT_TASK_MEMORY, type ProcessProfile } from "../pool/index.js";
import { checkFolder, destinationsOf } from "./destinations.js";
import { byName, makeWorkDir, Secrets } from "./locations.js";
import { bytesOf, countOf, type JobOptions, taskMemoryOf } from "./options.js";
import { planJob } from "./plan-stages.js";

const DEFAULT_ATTEMPTS = 4;

export interface Submission {
  readonly address: RunAddress;
  readonly job: WiredJob;
  readonly bundle: Bundle;
  /** The job's place among a pipeline bundle's `jobs`. */
  readonly jobIndex?: number;
  /** No output may hold this folder. */
  readonly jobFolder?: string;
  readonly options: JobOptions;
  /** The tasks that will run at once. */
  readonly slots: number;
  readonly fleet: boolean;
  /** For finishing the commit of a dead run that had the same output folder. */
  readonly sinks: Sinks;
  readonly formats?: StepSettings["formats"];
  /** In place of those in `options`. */
  readonly params?: StoredParams;
  /** For a caller that readies task processes before it submits. */
  readonly nonce?: string;
  /** Runs of one group may share task processes. By default a run shares with none. */
  readonly group?: string;
  readonly profile?: ProcessProfile;
  readonly submittedAt?: number;
}

/** A job or a pipeline, loaded. */
export interface Program {
  readonly name: string;
  readonly jobs: readonly WiredJob[];
  submit(submission: Omit<Submission, "job">): Promise<RunStore>;
}

export type Planning = Omit<Submission, "bundle" | "sinks"> & { readonly bundle: Pick<Bundle, "hash"> };

export function newRunId(job: string): string {
  const time = timeOf(Date.now());
  return `${
    job
      .replace(/[^A-Za-z0-9]+/g, "-")
      .replace(/^-|-$/g, "")
      .slice(0, 40) || "run"
  }-${time}-${randomBytes(2).toString("hex")}`;
}

export function newNonce(): string {
  return randomBytes(8).toString("hex");
}

export function checkRunId(id: string): string {
  if (/^[A-Za-z0-9][\w.-]{0,199}$/.test(id)) return id;
  throw new UsageError(
    `A run id is letters, digits, "-", "_" and ".", and starts with a letter or digit: not "${id}".`,
  );
}

export function submit(submission: Submission): Promise<RunStore> {
  return submitPlan(submission, () => planRun(submission));
}

export async function submitPlan(
  submission: Omit<Submission, "job">,
  makePlan: () => Promise<RunPlan>,
): Promise<RunStore> {
  const { address, bundle, sinks } = submission;
  const files = new Files();
  checkRunId(address.id);
  await refuseUsedId(files, address);
  const plan = await makePlan();
  await makeWorkDir(address.workDir);
  const store = new RunStore(address, plan, files);
  await storeRun(store, bundle.code, sinks);
  return store;
}

/** Leaves nothing behind if it fails. A step has no `code` of its own. */
export async function storeRun(store: RunStore, code: string | undefined, sinks: Sinks): Promise<void> {
  const { files, plan, folder } = store;
  const storage = await files.at(folder);
  await storage.makeFolder(folder, { private: true });
  if (!(await files.publish(store.path("plan.json"), plan))) throw usedId(store.address);
  try {
    await store.makeSubfolders();
    if (code !== undefined) await storage.write(plan.bundle.path, [Buffer.from(code)]);
    const progress: Progress = { beat: plan.fleet ? undefined : heartbeat(false), report: blankReport(store) };
    await files.write(store.path("progress.json"), progress);
    await claimFolders(store, claimName(plan.nonce, 0), sinks);
  } catch (error) {
    await Promise.allSettled([releaseClaims(store, 1), files.remove(folder)]);
    throw error;
  }
}

export async function planRun(submission: Planning): Promise<RunPlan> {
  const { address, job, options, fleet, formats, jobFolder } = submission;
  const { declaration } = job;
  const secrets = new Secrets(fleet);
  const inputNames = Object.keys(inputsOf(declaration));
  const inputs = secrets.storableByName(
    byName(options.input, "input", inputNames, inputNames.length === 1 ? inputNames[0] : undefined),
  );
  const side = secrets.storableByName(byName(options.side, "side input", Object.keys(declaration.side ?? {})));
  const outputs = await outputFormatsOf(job, { formats });
  const maxBadRecords = countOf(options.maxBadRecords, "--max-bad-records", 0) ?? 0;
  const given = byName(options.output, "output", Object.keys(outputs), MAIN_OUTPUT);
  const destinations = destinationsOf({ outputs, given, keepsBadRecords: maxBadRecords > 0, address, secrets });
  const locations = [...Object.values(inputs), ...Object.values(side)].flat();
  hidePasswords(locationVariables({ inputs: locations, destinations, secrets: secrets.variables }));

  const memory = taskMemoryOf(options);
  const params = submission.params ?? storeParams(job, options);
  const plan = await planJob(job, {
    inputs,
    side,
    params,
    formats,
    maxBadRecords,
    exclude: [options.exclude ?? []].flat(),
    encoding: options.encoding,
    slots: submission.slots,
    reducers: options.reducers,
    splitSize: bytesOf(options.splitSize, "--split-size"),
    taskMemory: memory ?? DEFAULT_TASK_MEMORY,
    sample: countOf(options.sample, "--sample", 1),
  });

  const newFolders: string[] = [];
  for (const folder of foldersOf({ destinations })) {
    if (!(await checkFolder(folder, { inputs: locations, plan, workDir: address.workDir, jobFolder })))
      newFolders.push(folder);
  }
  for (const [name, { format, options, key, value }] of Object.entries(outputs)) {
    const place = destinations[name];
    const target = place && ("target" in place ? place.target : place.folder);
    if (target) await format.check?.(options, { target, key, value, params: paramsOf(job, params) });
  }
  const base = basePlanOf(submission, declaration);
  return {
    ...base,
    inputs: locations,
    destinations,
    newFolders,
    envNames: envNamesOf(declaration),
    secrets: secrets.variables,
    ...plan,
    settings: { ...plan.settings, rejectedPrefix: rejectedPrefixOf(base) },
  };
}

/** What does not depend on a run's inputs and outputs. */
export function basePlanOf(submission: Omit<Planning, "job">, job: Pick<JobDeclaration, "name" | "map" | "reduce">) {
  const { address, bundle, options } = submission;
  const { nonce = newNonce() } = submission;
  const mapPolicy = policyOf(job, "map");
  return {
    format: WORK_FORMAT,
    id: address.id,
    nonce,
    job: job.name,
    group: submission.group ?? nonce,
    submittedAt: submission.submittedAt ?? Date.now(),
    version,
    bundle: { hash: bundle.hash, path: childOf(runFolder(address), "bundle.mjs"), job: submission.jobIndex },
    fleet: submission.fleet,
    profile: submission.profile ?? currentProfile(taskMemoryOf(options)),
    policies: { sample: mapPolicy, map: mapPolicy, reduce: policyOf(job, "reduce") },
    ...overwriteOf(options),
  } satisfies Partial<RunPlan>;
}

function overwriteOf(options: JobOptions): Pick<RunPlan, "overwrite" | "replace" | "allowEmpty"> {
  const replace = [options.replace ?? []].flat().map((given) => {
    const pattern = posix.normalize(given).replace(/\/$/, "");
    if (given !== "" && !/^(\/|\.\.(\/|$))/.test(pattern) && !given.includes("://"))
      return pattern === "." ? "*" : pattern;
    throw new UsageError(
      `--replace takes a path within the output folder, such as day=2027-01-02, and not "${given}".`,
    );
  });
  const partial = replace.length > 0 ? "--replace" : options.overwriteFolders && "--overwrite-folders";
  if (options.overwrite && partial) throw new UsageError(`Give --overwrite or ${partial}, not both.`);
  return {
    overwrite: options.overwrite ? "all" : partial ? "folders" : "nothing",
    replace: replace.length > 0 ? replace : undefined,
    allowEmpty: options.allowEmpty || replace.length > 0,
  };
}

function policyOf(job: Pick<JobDeclaration, "map" | "reduce">, stage: "map" | "reduce"): StagePolicy {
  const options = stageOptionsOf(job, stage);
  const { attempts = DEFAULT_ATTEMPTS, speculate, maxTasks } = options;
  return { attempts, timeoutMs: timeoutOf(options), speculate, maxTasks };
}

async function refuseUsedId(files: Files, address: RunAddress): Promise<void> {
  const paths = [endedPath(address), runFolder(address)];
  if ((await Promise.all(paths.map((path) => files.exists(path)))).includes(true)) throw usedId(address);
}

function usedId({ id, workDir }: RunAddress): UsageError {
  return new UsageError(
    `A run with the id ${id} already exists in ${workDir}. Choose another --run-id, or continue it with "millrace resume ${id}".`,
  );
}
