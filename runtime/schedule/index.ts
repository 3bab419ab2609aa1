/** The coordinator, its loop, and the runner of attempts. */
export { AttemptRunner } from "./attempt-runner.js";
export type { Fleet } from "./fleet.js";
export type { HostMessage, StepReply, StepRequest } from "./function-messages.js";
export { type HostEnd, runHost } from "./function-process.js";
export { Pulse } from "./progress-writer.js";
export { examineRun } from "./refusal.js";
export { type AttemptHooks, type CoordinateOptions, coordinate, type Executor } from "./run-loop.js";
