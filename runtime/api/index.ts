/** What the command does, as functions. */
export { explain, RunFailedError } from "./conclude.js";
export type { ExplainOptions } from "./explain-plan.js";
export { loadExplain } from "./lazy.js";
export { cancelById, clean, type CleanOptions, logs, runs, status } from "./operations.js";
export { resume, type ResumeOptions } from "./resume.js";
export { runPath } from "./run.js";
