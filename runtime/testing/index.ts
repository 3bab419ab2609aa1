/** Runs jobs in this process, for tests and for `verify`. */
export { verify } from "./lazy.js";
export { testJob, type TestOptions } from "./test-job.js";
export type { JobTester, Records, RejectedRecord, TestResult } from "./types.js";
export type { Finding, JobVerdict } from "./verify/verify-job.js";
export type { VerifyOptions, VerifyReport } from "./verify/verify.js";
