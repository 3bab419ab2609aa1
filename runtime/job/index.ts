/** A loaded job: its bundle, its parameters, and its stages and tasks as data. */
export { allPairs, blocksIn, placeOf, readDatasetFile } from "./dataset-file.js";
export { type ExchangeFile, type FlowSeal, type FlowTask, isSwitchedOff, type KeySample, MAX_FLOW_PARTITIONS, type Optimisation, type PlannedFlowStage, type PlannedProbe, type Portion, stageLabel } from "./flow-plan.js";
export { importLinked, LINKED_PACKAGES } from "./link.js";
export { type Bundle, type FreshModules, headerLine, type Instance, loadBundle, openBundle, withFolder } from "./open-bundle.js";
export { envOf, givenParams, type GivenParams, paramsOf, type ParamsOwner, type StoredParams, storeParams } from "./params.js";
export { bindInput, type BoundInput, type BoundOutput, builtInFormat, inputFormatOf, outputFormatsOf } from "./ports.js";
export { testsForFormat, testsOfMapper } from "./pushed-tests.js";
export { type JobPlan, type PlannedStage, type Seal, sourcesWith, splitsIn, type StagePolicy, taskCountOf } from "./stages.js";
export { type Assignment, DATASET_FORMAT, type Delivery, type DeliverySplit, type DeliveryTask, type MapTask, type OutputStaging, type ReduceTask, REJECTED_OUTPUT, type SampleTask, shuffleFilesOf, type StagedFile, type StepSettings, type Task, type TaskBase, type TaskHooks, taskId, type TaskProgress, type TaskResult } from "./task.js";
export { type BatchLoop, type BatchRows, declareFlow, functionOfFlow, type FunctionRunner, type JoinSide, type Partials, schemaOfResult, type StageContext, type StageRun, type StageTask, type WiredExchange, type WiredFlow, wireFlow } from "./wired-flow.js";
export { type ColumnLoop, PARAMS_DECODER, type WiredInput, type WiredJob, type WiredPipeline, type WiredShuffle, type WiredStage } from "./wired-job.js";
export { customInput, customOutput, isPromise, wireStage } from "./wiring-helpers.js";
