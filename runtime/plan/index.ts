/** Turns the options of a run into stages. */
export { checkFolder, destinationsOf } from "./destinations.js";
export { absolute, byName, realFolder, Secrets, workDirOf } from "./locations.js";
export {
  bytesOf,
  countOf,
  type DriveOptions,
  type JobOptions,
  type Locations,
  millisecondsOf,
  type Place,
  type RunOptions,
  redisOf,
  type Size,
  taskMemoryOf,
} from "./options.js";
export { planJob, requirePathless } from "./plan-stages.js";
export { chooseRanges } from "./probes.js";
export {
  basePlanOf,
  checkRunId,
  newNonce,
  newRunId,
  type Program,
  planRun,
  type Submission,
  storeRun,
  submit,
  submitPlan,
} from "./submit.js";
