import { sha256 } from "../../../runtime/base/hash.js";
import { version } from "../../../runtime/base/package-info.js";
import type { RunPlan } from "../../../runtime/ledger/plan.js";

export const CODE = "// the job";
const POLICY = { attempts: 4, timeoutMs: 60_000, speculate: true };

/** A plan for a job that exists only in a simulation. */
export function simulatedPlan(root: string, id: string, maps: number, reducers: number, more = {}): RunPlan {
  return {
    format: 1,
    id,
    nonce: sha256(id).slice(0, 16),
    job: id,
    group: id,
    submittedAt: Date.now(),
    version,
    bundle: { hash: sha256(CODE), path: `${root}/work/runs/${id}/bundle.mjs` },
    fleet: true,
    profile: { timeZone: "UTC", locale: "C" },
    policies: { sample: POLICY, map: POLICY, reduce: POLICY },
    inputs: [],
    destinations: { output: { folder: `${root}/out` } },
    overwrite: "all",
    newFolders: [],
    secrets: {},
    settings: { params: {}, reducers, taskMemory: 1, maxBadRecords: 0, side: {} },
    samples: [],
    maps: Array.from({ length: maps }, (_, start) => ({ input: "input", splits: [{ path: "in", start, length: 1 }] })),
    ...more,
  };
}
