export type * from "./context.js";
export { decimal } from "./decimal.js";
export { defineJob } from "./define-job.js";
export type { CallOptions, Context, FlowContext, FlowReduceContext, FlowSetupContext, Scope } from "./flow/context.js";
export { type Built, defineFlow, type Flow, type FlowDeclaration } from "./flow/define-flow.js";
export type { Field, FieldOf, Flat, JoinKind, Order, RowOf } from "./flow/row-types.js";
export type { Aggregate, Aggregates, Groups, Rows, Written } from "./flow/types.js";
export type { Param, Params, Test, Tests } from "./flow/where-types.js";
export * from "./formats/writable.js";
export * as from from "./from.js";
export * from "./helpers.js";
export type { JobDeclaration, ShuffleDeclaration, StageOptions } from "./job.js";
export type { CounterOf, StateOf } from "./job-types.js";
export type { Compression } from "./options.js";
export {
  type Dataset,
  definePipeline,
  type PipelineContext,
  type PipelineDeclaration,
  type PipelineInput,
  type Step,
  type StepOptions,
} from "./pipeline.js";
export type { Input, Output } from "./ports.js";
export * as to from "./to.js";
