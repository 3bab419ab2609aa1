import { sha256 } from "../../../runtime/base/hash.js";
import { version } from "../../../runtime/base/package-info.js";
import type { RunPlan } from "../../../runtime/ledger/plan.js";

export const CODE = "// the job";
const POLICY = { attempts: 4, timeoutMs: 60_000, speculate: true };

/** A step of a job that exists only in a simulation. Each map reads one of `paths`. */
export function simulatedStep(paths: string[], reducers: number, more = {}) {
  const assignments = paths.map((path, start) => ({ input: "input", splits: [{ path, start, length: 1 }] }));
  const sink = reducers > 0 ? "shuffle" : "files";
  const map = { id: "m", kind: "map", reads: [], tasks: paths.length, assignments, sink, policy: POLICY };
  const reduce = { id: "r", kind: "reduce", reads: ["m"], tasks: reducers, sink: "files", policy: POLICY };
  return {
    id: "",
    position: 99,
    job: "job",
    jobIndex: 0,
    group: "",
    submittedAt: 0,
    isIntermediate: false,
    settings: { params: {}, reducers, taskMemory: 1, maxBadRecords: 0, side: {}, formats: { outputs: { output: "" } } },
    stages: reducers > 0 ? [map, reduce] : [map],
    ...more,
  };
}

export const resultOf = (step, closed: string[] = []) => ({
  steps: [step],
  closed,
  jobIndex: 0,
  params: {},
  notes: [],
});

/** With no step, it is a pipeline's. */
export function simulatedPlan(root: string, id: string, step?, more = {}): RunPlan {
  return {
    format: 2,
    revision: 0,
    codeRevision: 0,
    workDir: `${root}/work`,
    id,
    nonce: sha256(id).slice(0, 16),
    job: id,
    submittedAt: Date.now(),
    version,
    bundle: { hash: sha256(CODE), path: `${root}/work/runs/${id}/bundle.mjs`, kind: step ? "job" : "pipeline" },
    fleet: true,
    profile: { timeZone: "UTC", locale: "C" },
    request: { input: {}, side: {}, output: {}, params: {} },
    inputs: [],
    destinations: { output: { folder: `${root}/out` } },
    overwrite: "all",
    newFolders: [],
    secrets: {},
    result: step && resultOf(step),
    ...more,
  };
}
