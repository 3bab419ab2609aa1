/** Checks what pipeline.ts exports, and reads its parameters. */
import { millisecondsIn } from "../../dsl/duration.js";
import { JOB_NAME, JOB_NAME_RULE } from "../../dsl/job.js";
import type { PipelineDeclaration } from "../../dsl/pipeline.js";
import { refuseUnknownNames, UsageError } from "../base/index.js";
import { PARAMS_DECODER, type WiredPipeline } from "../job/index.js";

const MEMBERS = ["name", "inputs", "side", "params", "timeout", "run"];
const INPUT_NAME = /^[A-Za-z_$][\w$-]*$/;

export function checkPipeline(exported: unknown): PipelineDeclaration {
  const pipeline = exported as PipelineDeclaration | undefined;
  if (typeof pipeline?.run !== "function") {
    throw new UsageError("The default export of pipeline.ts must be definePipeline({ name, async run(p) { … } }).");
  }
  refuseUnknownNames("member of a pipeline", pipeline, MEMBERS);
  if (typeof pipeline.name !== "string" || !JOB_NAME.test(pipeline.name)) {
    throw new UsageError(`A pipeline's name is ${JOB_NAME_RULE}.`);
  }
  if (pipeline.timeout !== undefined && !millisecondsIn(pipeline.timeout)) {
    throw new UsageError('A pipeline\'s timeout is milliseconds, or a duration such as "10m".');
  }
  for (const role of ["inputs", "side"] as const) {
    const names = pipeline[role] ?? [];
    if (Array.isArray(names) && names.every((name) => typeof name === "string" && INPUT_NAME.test(name))) continue;
    throw new UsageError(`A pipeline's "${role}" is a list of names, such as ["orders", "customers"].`);
  }
  return pipeline;
}

/** The pipeline as `storeParams` and `paramsOf` take it. */
export function withDecoder(pipeline: WiredPipeline) {
  return { declaration: { params: pipeline.params }, params: pipeline[PARAMS_DECODER] };
}
