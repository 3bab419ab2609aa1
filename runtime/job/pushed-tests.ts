import { type OperatorOf, withParams } from "../../dsl/flow/graph.js";
import { inputsOf } from "../../dsl/job.js";
import type { Input } from "../../dsl/ports.js";
import { readSchema } from "../../dsl/read-schema.js";
import type { PlanContext } from "../formats/index.js";
import { isSwitchedOff } from "./flow-plan.js";
import type { WiredJob } from "./wired-job.js";

/** The tests that a format may use to leave out rows of an input. */
export function testsForFormat({ flow, declaration }: WiredJob, input: string, params: unknown): PlanContext["where"] {
  if (!flow) return undefined;
  const { layout } = flow;
  const port = inputsOf(declaration)[input];
  const read = layout.graph.operators.find((one) => one.kind === "read" && one.input === input) as
    | OperatorOf<"read">
    | undefined;
  const { shape } = port.value as { shape?: Record<string, Input["value"]> };
  const isOverwritten = port.value._zod.def.checks?.some((check) => check._zod.def.check === "overwrite");
  if (!read || !shape || isOverwritten || isSwitchedOff("push")) return undefined;
  return layout.testsAtSource(read).flatMap(({ column, comparisons }) => {
    const isStored = read.fields.get(column.name) === column && shape[column.name] === column.schema;
    const isExact = isStored && !readSchema(column.schema, column.name).rewrites;
    return isExact ? { field: column.name, node: column.tree.root, comparisons: withParams(comparisons, params) } : [];
  });
}
