/** Turns what a step is given for its inputs into paths and datasets. */
import { resolve } from "node:path";
import type { PipelineInput } from "../../dsl/pipeline.js";
import type { Input } from "../../dsl/ports.js";
import {
  hasPassword,
  isEnvReference,
  isLocal,
  MillraceError,
  mapValues,
  redact,
  refuseUnknownNames,
  showValue,
} from "../base/index.js";
import { rowSchemaOf } from "../formats/index.js";
import { type InputEdge, StepOutput } from "./dataset.js";

/** Relative paths start at `cwd`. */
export function edgesOf(
  kind: string,
  declared: Readonly<Record<string, Input>>,
  given: object,
  cwd: string,
): Record<string, InputEdge> {
  refuseUnknownNames(kind, given, Object.keys(declared));
  return mapValues(declared, (port, name) => {
    const sources: unknown[] = [...new Set([(given as Record<string, unknown>)[name] ?? []].flat())];
    const datasets = sources.filter((source) => source instanceof StepOutput);
    if (sources.length === 0 && typeof port.format !== "object") {
      throw new MillraceError(`Its ${kind} "${name}" is not given.`);
    }
    if (datasets.length === 0)
      return { datasets, paths: sources.flatMap((one) => pathsOf(one, `${kind} "${name}"`, cwd)) };
    if (datasets.length < sources.length) {
      throw new MillraceError(`Its ${kind} "${name}" mixes paths and steps' outputs. Give the job an input for each.`);
    }
    for (const dataset of datasets) checkKey(dataset.usable(), port);
    return { datasets, paths: [] };
  });
}

function pathsOf(source: unknown, input: string, cwd: string): readonly string[] {
  const paths = (source as Partial<PipelineInput> | null)?.paths;
  if (Array.isArray(paths)) return paths.flatMap((path) => pathsOf(path, input, cwd));
  if (typeof source !== "string") {
    const found = source instanceof Promise ? "a promise: await the step" : showValue(Object.keys(source ?? {}));
    throw new MillraceError(`Its ${input} takes p.input, a path or a step's .output, and was given ${found}.`);
  }
  if (hasPassword(source)) {
    throw new MillraceError(`${redact(source)} holds a password. Give env:NAME, and put the URL in that variable.`);
  }
  const [, prefix, path] = /^((?:sqlite:)?)(.*)$/s.exec(source) as string[];
  const relative = isLocal(source) && !isEnvReference(source) && !/^(~\/|file:|\/)/.test(path);
  return [relative ? prefix + resolve(cwd, path) : source];
}

/** The intermediate format gives a position for a missing key, which is right only where the declared format would. */
function checkKey(dataset: StepOutput, port: Input): void {
  const [written, wanted] = [dataset.port.key, port.key].map((key) => rowSchemaOf(key, "key"));
  if (written.shape !== "none" || wanted.shape === "none" || port.traits?.keyIsPosition) return;
  if (wanted.columns.every(({ mayBeEmpty }) => mayBeEmpty)) return;
  throw new MillraceError(`${dataset.description} has no key, and this job's input needs one.`);
}
