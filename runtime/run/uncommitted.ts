import { UsageError } from "../errors.js";

export const SUCCESS_FILE = "_SUCCESS";
/** Starts the name of a run's staging folder within an output folder. */
export const CLAIM_PREFIX = ".millrace-";

/** Throws if a run has begun to write a folder, whose children are `names`, and it holds no complete output. */
export function refuseUncommitted(folder: string, names: readonly string[]): void {
  if (!names.some((name) => name.startsWith(CLAIM_PREFIX)) || names.includes(SUCCESS_FILE)) return;
  throw new UsageError(
    `${folder} is incomplete: a run is writing it, or stopped before it had committed. ` +
      `Wait for that run, or finish it with "millrace resume". "millrace status" lists the runs.`,
  );
}
