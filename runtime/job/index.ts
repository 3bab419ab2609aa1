/** A loaded job: its bundle, its parameters, and its stages and tasks as data. */
export { allPairs, blocksOf, readDatasetFile } from "./dataset-file.js";
export { importLinked, LINKED_PACKAGES } from "./link.js";
export { type Bundle, type FreshModules, headerLine, type Instance, loadBundle, openBundle } from "./open-bundle.js";
export {
  envOf,
  type GivenParams,
  givenParams,
  type ParamsOwner,
  paramsOf,
  type StoredParams,
  storeParams,
} from "./params.js";
export { type BoundInput, type BoundOutput, inputFormatOf, outputFormatsOf } from "./ports.js";
export { type JobPlan, type PlannedStage, type Seal, type StagePolicy, sourcesWith, splitsIn } from "./stages.js";
export {
  type Assignment,
  DATASET_FORMAT,
  type Delivery,
  type DeliverySplit,
  type DeliveryTask,
  type KeySample,
  type MapTask,
  type OutputStaging,
  REJECTED_OUTPUT,
  type ReduceTask,
  type SampleTask,
  type StagedFile,
  type StepSettings,
  type Task,
  type TaskBase,
  type TaskHooks,
  type TaskProgress,
  type TaskResult,
  taskId,
} from "./task.js";
export {
  PARAMS_DECODER,
  type WiredInput,
  type WiredJob,
  type WiredPipeline,
  type WiredShuffle,
  type WiredStage,
} from "./wired-job.js";
export { customInput, customOutput, wireStage } from "./wiring-helpers.js";
