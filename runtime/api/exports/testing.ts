/** `millrace/testing`: runs a job, or one of its functions, on records in memory, from any test runner. */
export {
  type JobTester,
  type Records,
  type RejectedRecord,
  type TestOptions,
  type TestResult,
  testJob,
} from "../../testing/index.js";
