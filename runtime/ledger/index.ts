/** What a run stores: its plan, manifests, decisions and reports. */
export type { RunAddress } from "./address.js";
export {
  type Attempt,
  type Capacity,
  type FailedAttempt,
  type Manifest,
  type Outcome,
  type RunEvent,
  type Slot,
  type Step,
  slotName,
} from "./attempt.js";
export { AttemptLog } from "./attempt-log.js";
export type { Commit, FolderCommit, OldFile, Placement, Removal } from "./commit-steps.js";
export { claimName, type Decision, decide, isOvertaken, type LogEntry, latestDecision } from "./decisions.js";
export { Files } from "./files.js";
export { type Heartbeat, heartbeat, isBeating } from "./heartbeat.js";
export {
  awaitsSteps,
  type Destination,
  foldersOf,
  type PipelinePlan,
  type PipelineResult,
  type RunPlan,
  rejectedPrefixOf,
  type StageName,
  type StagePolicy,
  stagesOf,
  tasksIn,
  timeOf,
  WORK_FORMAT,
} from "./plan.js";
export {
  blankReport,
  listLogs,
  listRuns,
  liveReport,
  noSuchRun,
  type Progress,
  readLog,
  readLogs,
  readOpenRun,
  readRun,
  runIds,
  storedLogs,
} from "./read-run.js";
export {
  type AttemptReport,
  ending,
  INTERRUPTED,
  isActive,
  type OutputReport,
  type PartitionReport,
  type RunReport,
  type RunState,
  type RunSummary,
  type StageReport,
  type StepReport,
  stopped,
  summaryOf,
  type TaskFailure,
  type TaskLog,
  type Watch,
} from "./report.js";
export {
  type EndedRun,
  endedFolder,
  endedPath,
  findEnded,
  findRun,
  looksLikeRun,
  RunStore,
  runFolder,
  runsFolder,
  type Seal,
} from "./run-store.js";
export { locationVariables, redactorOf, tenantOf } from "./tenant.js";
