/** What a reader of an output folder checks. */
import { orUndefined, UsageError } from "./errors.js";

export const SUCCESS_FILE = "_SUCCESS";
/** Starts the name of a run's staging folder within an output folder. */
export const CLAIM_PREFIX = ".millrace-";

/** What a `_SUCCESS` file lists. Undefined for one that another engine wrote. */
export function listedFilesOf(success: Buffer | undefined): readonly { name: string; bytes: number }[] | undefined {
  const { millrace, files } = orUndefined(() => JSON.parse(String(success))) ?? {};
  const isListed = (file?: Record<string, unknown>) => typeof file?.name === "string" && typeof file.bytes === "number";
  return typeof millrace === "number" && Array.isArray(files) && files.every(isListed) ? files : undefined;
}

/** Throws if a run has begun to write a folder, whose children are `names`, and it holds no complete output. */
export function refuseUncommitted(folder: string, names: readonly string[]): void {
  if (!names.some((name) => name.startsWith(CLAIM_PREFIX)) || names.includes(SUCCESS_FILE)) return;
  throw new UsageError(
    `${folder} is incomplete: a run is writing it, or stopped before it had committed. ` +
      `Wait for that run, or finish it with "millrace resume". "millrace status" lists the runs.`,
  );
}
