/** Turns the options of a run into stages. */
export { withDestinations } from "./destinations.js";
export { absolute, byName, makeWorkDir, realFolder, workDirOf } from "./locations.js";
export { bytesOf, countOf, type DriveOptions, type JobOptions, type Locations, millisecondsOf, type Place, redisOf, type RunOptions, type Size, taskMemoryOf } from "./options.js";
export { planFlowStages } from "./plan-flow.js";
export { jobProgram, planOutputs, planStep, type Program, UNNAMED_STEP } from "./plan-run.js";
export { planJob, requirePathless, stageOver } from "./plan-stages.js";
export { policyOf } from "./policy.js";
export { checkRunId, newNonce, newRunId, replan, type Submission, submit } from "./submit.js";
