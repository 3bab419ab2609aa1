import { failureOf, retryWhile } from "../base/index.js";
import { fetchTenant, locationVariables } from "../ledger/index.js";
import type { TaskPool } from "../pool/index.js";
import type { Sinks } from "./settle.js";

const COMMIT_PAUSES_MS = [500, 1000];
const ABORT_TIMEOUT_MS = 30_000;

/** An output's `commit` and `abort` may be the job's own code, so they run in a task process. */
export function sinksOn(pool: TaskPool): Sinks {
  return async (store, commit) => {
    const { plan } = store;
    const { jobIndex, params = {} } = plan.result ?? {};
    const aborting = commit === "abort";
    for (const [output, place] of Object.entries(plan.destinations)) {
      if (!("target" in place)) continue;
      const sink = {
        action: aborting ? "abort" : "commit",
        output,
        target: place.target,
        params,
        commitId: `${plan.nonce}-${output}`,
        timestamp: plan.submittedAt,
        parts: aborting ? [] : commit.parts[output],
      } as const;
      const hooks = { hidden: locationVariables(plan), timeoutMs: aborting ? ABORT_TIMEOUT_MS : undefined };
      const call = () =>
        fetchTenant(store)
          .then((tenant) => pool.perform(tenant, () => ({ job: jobIndex, sink }), hooks))
          .catch((error) => ({ failure: failureOf(error) }));
      const pauses = aborting ? [] : COMMIT_PAUSES_MS;
      const end = await retryWhile(pauses, call, (end) => "failure" in end && end.failure.kind === "passing");
      if ("result" in end || aborting) continue;
      if ("stopped" in end) throw new Error(`The commit of run ${plan.id} was cut short.`);
      return end.failure;
    }
    return undefined;
  };
}
