/** What the command does, as functions. */
export { explain, RunFailedError } from "./drive.js";
export { type CleanOptions, cancelById, clean, logs, resume, runs, status } from "./operations.js";
export { run } from "./run.js";
