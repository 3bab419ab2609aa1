/** The coordinator, its loop, and the runner of attempts. */
export { AttemptRunner } from "./attempt-runner.js";
export type { Fleet } from "./fleet.js";
export type { FunctionHooks, FunctionMessage, StepReply } from "./function-process.js";
export { examineRun } from "./refusal.js";
export { type AttemptHooks, type CoordinateOptions, coordinate, type Executor } from "./run-loop.js";
