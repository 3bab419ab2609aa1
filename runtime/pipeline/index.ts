/** Replays a pipeline's function. */
export type { DatasetContent, StepCall } from "./dataset.js";
export { checkPipeline, withDecoder } from "./declaration.js";
export { pipelineProgram } from "./program.js";
export { Replay, type StepResult } from "./replay.js";
export { functionFailureOf, replayStored } from "./replay-stored.js";
export { inStep, reducersOf } from "./step-call.js";
