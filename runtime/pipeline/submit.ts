/** Stores a pipeline as a run that has no tasks yet. Its function is first called when the run is driven. */

import { existsSync } from "node:fs";
import { isAbsolute } from "node:path";
import { inputsOf, MAIN_INPUT, MAIN_OUTPUT, outputsOf, timeoutOf } from "../../dsl/job.js";
import { UsageError } from "../base/index.js";
import { isGlob } from "../formats/index.js";
import { type Instance, storeParams } from "../job/index.js";
import { type Destination, foldersOf, type RunPlan } from "../ledger/index.js";
import {
  absolute,
  basePlanOf,
  byName,
  bytesOf,
  checkFolder,
  countOf,
  type Program,
  realFolder,
  Secrets,
  type Submission,
  submitPlan,
  taskMemoryOf,
} from "../plan/index.js";
import { DEFAULT_TASK_MEMORY } from "../pool/index.js";
import { checkPipeline, withDecoder } from "./declaration.js";

type Paths = Record<string, string[]>;

export function programOf(loaded: Instance): Program {
  return {
    name: checkPipeline(loaded.pipeline).name,
    jobs: loaded.jobs,
    submit: (submission) => submitPlan(submission, () => planPipeline(submission, loaded)),
  };
}

async function planPipeline(submission: Omit<Submission, "job">, loaded: Instance): Promise<RunPlan> {
  const { options, address, jobFolder, slots } = submission;
  const pipeline = checkPipeline(loaded.pipeline);
  const params = storeParams(withDecoder(pipeline), options);
  const secrets = new Secrets(submission.fleet);
  const inputs = secrets.storableByName(
    byName(options.input, "input", pipeline.inputs ?? [MAIN_INPUT], pipeline.inputs ? undefined : MAIN_INPUT),
  );
  const side = secrets.storableByName(byName(options.side, "side input", pipeline.side ?? []));
  requireAll(pipeline.name, "--input", pipeline.inputs, inputs);
  requireAll(pipeline.name, "--side", pipeline.side, side);
  const locations = [...Object.values(inputs), ...Object.values(side)].flat();
  requireExisting(loaded, locations);

  const names = new Set([MAIN_OUTPUT, ...loaded.jobs.flatMap((job) => Object.keys(outputsOf(job.declaration)))]);
  const outputs = byName(options.output, "output", [...names], MAIN_OUTPUT);
  const destinations = knownFolders(loaded, outputs);
  for (const name in outputs) {
    outputs[name] = outputs[name].map((path) => (name in destinations ? absolute(path) : secrets.storable(path)));
  }
  const taskMemory = taskMemoryOf(options) ?? DEFAULT_TASK_MEMORY;
  const plan: RunPlan = {
    ...basePlanOf({ ...submission, jobIndex: 0 }, { name: pipeline.name }),
    inputs: locations,
    destinations,
    newFolders: [],
    secrets: secrets.variables,
    settings: { params, reducers: 0, taskMemory, maxBadRecords: 0, side: {} },
    samples: [],
    maps: [],
    pipeline: {
      inputs,
      side,
      outputs,
      slots,
      timeoutMs: timeoutOf(pipeline),
      jobFolder,
      cwd: process.cwd(),
      outputFormats: submission.formats?.outputs,
      options: {
        exclude: options.exclude,
        encoding: options.encoding,
        taskMemory: options.taskMemory,
        maxBadRecords: countOf(options.maxBadRecords, "--max-bad-records", 0),
        reducers: countOf(options.reducers, "--reducers", 1),
        splitSize: bytesOf(options.splitSize, "--split-size"),
        sample: countOf(options.sample, "--sample", 1),
      },
    },
  };
  const newFolders: string[] = [];
  for (const folder of foldersOf(plan)) {
    const surroundings = { inputs: plan.inputs, plan, workDir: address.workDir, jobFolder };
    if (!(await checkFolder(folder, surroundings))) newFolders.push(folder);
  }
  return { ...plan, newFolders };
}

function requireAll(pipeline: string, flag: string, names: readonly string[] | undefined, given: Paths): void {
  const missing = names?.find((name) => !Object.hasOwn(given, name));
  if (missing !== undefined) throw new UsageError(`The pipeline "${pipeline}" needs ${flag} ${missing}=PATH.`);
}

/** A mistyped path would otherwise show only when its step starts. A custom format may take any text for a path. */
function requireExisting({ jobs }: Instance, locations: readonly string[]): void {
  const ports = jobs.flatMap(({ declaration }) =>
    [inputsOf(declaration), declaration.side ?? {}].flatMap(Object.values),
  );
  if (ports.some(({ format }) => typeof format === "object")) return;
  const missing = locations.find((path) => isAbsolute(path) && !isGlob(path) && !existsSync(path));
  if (missing !== undefined) throw new UsageError(`The input ${missing} does not exist.`);
}

/** The outputs that are folders whichever step is returned. These are checked and claimed before any step runs. */
function knownFolders({ jobs }: Instance, given: Paths): Record<string, Destination> {
  const formatsOf = (name: string) => jobs.flatMap((job) => job.outputs[name]?.format ?? []);
  if (!given[MAIN_OUTPUT] && !formatsOf(MAIN_OUTPUT).some(({ discards }) => discards)) {
    throw new UsageError("The pipeline needs --output PATH.");
  }
  const repeated = Object.keys(given).find((name) => given[name].length > 1);
  if (repeated) throw new UsageError(`The output "${repeated}" is given more than once. It takes one place.`);
  const folders = Object.keys(given).filter((name) => !formatsOf(name).some(({ commit }) => commit));
  return Object.fromEntries(folders.map((name) => [name, { folder: realFolder(given[name][0], "--output") }]));
}
