/** `millrace/runtime`: everything that the command does, for programs. */
export { MillraceError, UsageError } from "../../base/index.js";
export type {
  AttemptReport,
  OutputReport,
  PartitionReport,
  RunReport,
  RunState,
  RunSummary,
  StageReport,
  StepReport,
  TaskFailure,
  TaskLog,
  Watch,
} from "../../ledger/index.js";
export type { DriveOptions, JobOptions, Locations, Place, RunOptions, Size } from "../../plan/index.js";
export { type Finding, type JobVerdict, type VerifyOptions, type VerifyReport, verify } from "../../testing/index.js";
export { RunFailedError } from "../conclude.js";
export { type Cleaned, type CleanOptions, cancelById as cancel, clean, logs, runs, status } from "../operations.js";
export { type ReadOptions, read } from "../read.js";
export { type ResumeOptions, resume } from "../resume.js";
export { run } from "../run-imported.js";
export type { InputRow, RowReader, Runnable, RunOptionsOf, RunResult } from "../run-types.js";
