import { type StageOptions, timeoutOf } from "../../dsl/job.js";
import type { StagePolicy } from "../job/index.js";

const DEFAULT_ATTEMPTS = 4;

export function policyOf(options: StageOptions): StagePolicy {
  const { attempts = DEFAULT_ATTEMPTS, speculate, maxTasks } = options;
  return { attempts, timeoutMs: timeoutOf(options), speculate, maxTasks };
}
