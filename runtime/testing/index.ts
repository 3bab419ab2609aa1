/** Runs jobs in this process, for tests and for `verify`. */
export { verify } from "./lazy.js";
export { type TestOptions, testJob } from "./test-job.js";
export type { JobTester, Records, RejectedRecord, TestResult } from "./types.js";
export type { VerifyOptions, VerifyReport } from "./verify/verify.js";
export type { Finding, JobVerdict } from "./verify/verify-job.js";
