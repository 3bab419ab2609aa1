/** Plans a pipeline as a run that has no steps yet. Its function is first called when the run is driven. */

import { existsSync } from "node:fs";
import { isAbsolute } from "node:path";
import { inputsOf, MAIN_INPUT, MAIN_OUTPUT, timeoutOf } from "../../dsl/job.js";
import { UsageError } from "../base/index.js";
import { isGlob } from "../formats/index.js";
import type { Instance } from "../job/index.js";
import type { Destination, Paths } from "../ledger/index.js";
import { countOf, type Program, realFolder, withDestinations } from "../plan/index.js";
import { checkPipeline, withDecoder } from "./declaration.js";

export function pipelineProgram(loaded: Instance): Program {
  const pipeline = checkPipeline(loaded.pipeline);
  return {
    name: pipeline.name,
    jobs: loaded.jobs,
    inputs: pipeline.inputs ?? [MAIN_INPUT],
    side: pipeline.side ?? [],
    soleInput: pipeline.inputs ? undefined : MAIN_INPUT,
    paramsOwner: withDecoder(pipeline),
    plan(opened) {
      const { input, side, output, reducers } = opened.request;
      requireAll(pipeline.name, "--input", pipeline.inputs, input);
      requireAll(pipeline.name, "--side", pipeline.side, side);
      requireExisting(loaded, opened.inputs);
      countOf(reducers, "--reducers", 1);
      return withDestinations({ ...opened, functionTimeoutMs: timeoutOf(pipeline) }, knownFolders(loaded, output));
    },
  };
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
  const folders = Object.keys(given).filter((name) => !formatsOf(name).some(({ commit }) => commit));
  return Object.fromEntries(folders.map((name) => [name, { folder: realFolder(given[name][0], "--output") }]));
}
