/** What a pipeline's coordinator and the process that runs its function say to each other. */

import type { Failure } from "../base/index.js";
import type { RunPlan, RunReport } from "../ledger/index.js";

/** Asks for a stored step to be run to its end. `fresh` says that it has only just been stored. */
export interface StepRequest {
  readonly step: string;
  readonly fresh: boolean;
}

/** The function's process ends with `final`, the plan that delivers its result, or with `failure`. */
export type HostMessage = StepRequest | { readonly final: RunPlan } | { readonly failure: Failure };

/** A step has succeeded. One that does not stops the whole run, and the function never hears of it. */
export interface StepReply {
  readonly step: string;
  readonly report: RunReport;
}
