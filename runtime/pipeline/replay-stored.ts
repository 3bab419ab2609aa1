/** Calls the function of a stored run in this process. */

import {
  type Failure,
  failureOf,
  hidePasswords,
  hideVariables,
  MillraceError,
  messageOf,
  redact,
  TransientError,
} from "../base/index.js";
import { loadBundle } from "../job/index.js";
import { fetchTenant, locationVariables, type RunPlan, type RunStore } from "../ledger/index.js";
import type { FunctionHooks } from "../schedule/index.js";
import { replayInRun } from "./plan-result.js";
import { StartOver } from "./stored-steps.js";

/** Resolves to the plan that makes the run's output. */
export async function replayStored(store: RunStore, awaitClosed: FunctionHooks["awaitClosed"]): Promise<RunPlan> {
  hidePasswords(locationVariables(store.plan));
  hideVariables(store.plan.envNames ?? []);
  const replay = async () => replayInRun(store, await loadBundle(await fetchTenant(store)), awaitClosed);
  return replay().catch((error) => (error instanceof StartOver ? replay() : Promise.reject(error)));
}

export function functionFailureOf(error: unknown): Failure {
  const ours = error instanceof MillraceError || error instanceof TransientError;
  const failure = failureOf(
    ours ? error : new MillraceError(`The pipeline's function failed: ${messageOf(error)}`, { cause: error }),
  );
  return { ...failure, message: redact(failure.message) };
}
