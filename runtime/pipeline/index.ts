/** Replays a pipeline's function. */
export { checkPipeline, withDecoder } from "./declaration.js";
export { pathsOf } from "./edges.js";
export { labelOf } from "./layout.js";
export { PipelineParams } from "./params.js";
export { checkStepName, countersOf, type GivenOptions, jobIndexOf, reducersOf, stepOptionsOf } from "./step-call.js";
export { programOf } from "./submit.js";
