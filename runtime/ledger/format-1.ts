/**
 * Opens a run that Millrace 0.1 stored. Its decisions, reports and logs have not changed. Its tasks are not carried
 * over: the plan that this gives can be shown, cancelled, committed, and planned again with `resume --new-code`.
 */

import { MAIN_INPUT } from "../../dsl/job.js";
import { mapValues } from "../base/index.js";
import { REJECTED_OUTPUT } from "../job/index.js";
import { type Paths, type RunPlan, type RunRequest, WORK_FORMAT } from "./plan.js";

type Texts = Readonly<Record<string, string>>;
type OldSplit = {
  readonly path: string;
  readonly version?: string;
  readonly database?: string;
  readonly gateway?: string;
};

export interface Format1Plan extends Omit<RunPlan, "format" | "bundle"> {
  readonly format: 1;
  readonly bundle: { readonly hash: string; readonly path: string; readonly job?: number };
  readonly maps: readonly { readonly input: string; readonly splits: readonly OldSplit[] }[];
  readonly settings: Pick<RunRequest, "encoding" | "maxBadRecords" | "reducers"> & {
    readonly params: Texts;
    readonly side: Readonly<Record<string, readonly OldSplit[]>>;
  };
  readonly pipeline?: Pick<RunRequest, "side" | "cwd"> & {
    readonly inputs: Paths;
    readonly outputs: Paths;
    readonly options: Partial<RunRequest>;
  };
}

/** `final` is the `final.json` of a pipeline whose function had returned. */
export function fromFormat1(plan: Format1Plan, workDir: string, final: Format1Plan = plan): RunPlan {
  const { maps, settings, pipeline, bundle, ...same } = final;
  const asked = pipeline
    ? { ...pipeline.options, input: pipeline.inputs, side: pipeline.side, output: pipeline.outputs, cwd: pipeline.cwd }
    : requestOfJob(plan);
  const defaults = { exclude: [], maxBadRecords: 0, slots: 1, cwd: "/" };
  return {
    ...same,
    workDir,
    format: WORK_FORMAT,
    revision: 0,
    codeRevision: 0,
    bundle: { ...bundle, kind: pipeline ? "pipeline" : "job" },
    request: { ...defaults, ...asked, params: {}, paramTexts: plan.settings.params },
    result: { steps: [], closed: [], jobIndex: bundle.job ?? 0, params: settings.params, notes: [] },
  };
}

/** A job's flags were not stored, but its splits tell which files and databases it read. */
function requestOfJob({ maps, settings, inputs, destinations }: Format1Plan) {
  const locate = (splits: readonly OldSplit[]): readonly string[] => {
    const found = splits.map(
      (split) => split.database ?? split.gateway ?? (split.version === undefined ? "" : split.path),
    );
    return found.includes("") ? inputs : [...new Set(found)];
  };
  const input: Record<string, readonly string[]> = maps.length > 0 ? {} : { [MAIN_INPUT]: inputs };
  for (const name of new Set(maps.map((map) => map.input))) {
    input[name] = locate(maps.flatMap((map) => (map.input === name ? map.splits : [])));
  }
  const places = Object.entries(destinations).filter(([name]) => name !== REJECTED_OUTPUT);
  return {
    input,
    side: mapValues(settings.side, locate),
    output: Object.fromEntries(
      places.map(([name, place]) => [name, ["folder" in place ? place.folder : place.target]]),
    ),
    encoding: settings.encoding,
    maxBadRecords: settings.maxBadRecords,
    reducers: settings.reducers || undefined,
  };
}
