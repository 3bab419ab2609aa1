/** `millrace/runtime`: everything that the command does, for programs. */
export { MillraceError, UsageError } from "./errors.js";
export { RunFailedError } from "./run/drive.js";
export type { Watch } from "./run/driver.js";
export {
  type Cleaned,
  type CleanOptions,
  cancelById as cancel,
  clean,
  logs,
  resume,
  runs,
  status,
} from "./run/operations.js";
export type { DriveOptions, JobOptions, Locations, Place, RunOptions, Size } from "./run/options.js";
export type * from "./run/report.js";
export { run } from "./run/start.js";
export type { Finding, JobVerdict, VerifyOptions, VerifyReport } from "./verify/index.js";

/** Does what `millrace verify` does, in this process. */
export const verify: typeof import("./verify/index.js").verify = async (options) =>
  (await import("./verify/index.js")).verify(options);
