import { type OperatorOf, withParams } from "../../dsl/flow/graph.js";
import { comparisonsOf } from "../../dsl/flow/where-tests.js";
import { inputsOf } from "../../dsl/job.js";
import type { Input } from "../../dsl/ports.js";
import { readSchema } from "../../dsl/read-schema.js";
import { messageOf, UsageError } from "../base/index.js";
import type { FieldTest, PlanContext } from "../formats/index.js";
import { isSwitchedOff } from "./flow-plan.js";
import type { WiredJob } from "./wired-job.js";
import { isPromise } from "./wiring-helpers.js";

/** The tests that a format may use to leave out rows of an input. */
export function testsForFormat(job: WiredJob, input: string, params: unknown): PlanContext["where"] {
  if (!job.flow) return testsOfMapper(job, input, params);
  const { layout } = job.flow;
  const read = layout.graph.operators.find((one) => one.kind === "read" && one.input === input) as
    | OperatorOf<"read">
    | undefined;
  const shape = storedShapeOf(job, input);
  if (!read || !shape || isSwitchedOff("push")) return undefined;
  return layout.testsAtSource(read).flatMap(({ column, comparisons }) => {
    const isStored = read.fields.get(column.name) === column && shape[column.name] === column.schema;
    const isExact = isStored && !readSchema(column.schema, column.name).rewrites;
    return isExact ? { field: column.name, node: column.tree.root, comparisons: withParams(comparisons, params) } : [];
  });
}

/** What the `where` that an input's mapper exports asks of each value. */
export function testsOfMapper(job: WiredJob, input: string, params: unknown): FieldTest[] | undefined {
  const where = job.inputs[input].mapper?.where;
  if (where === undefined) return undefined;
  try {
    const tests: unknown = typeof where === "function" ? where(params) : where;
    if (typeof tests !== "object" || tests === null || isPromise(tests))
      throw new Error("It must be tests by field, such as { price: { gt: 0 } }, or a function that returns them.");
    const shape = storedShapeOf(job, input) ?? {};
    return Object.entries(tests).map(([field, test], id) => {
      if (!Object.hasOwn(shape, field)) throw new Error(`The input's value must be a z.object() with "${field}".`);
      const column = { id, name: field, schema: shape[field], tree: readSchema(shape[field], field) };
      if (column.tree.rewrites) throw new Error(`"${field}" has a default or a transform. Test it in map.`);
      return { field, node: column.tree.root, comparisons: comparisonsOf(field, column, test) };
    });
  } catch (cause) {
    throw new UsageError(`The where of the mapper of "${input}": ${messageOf(cause)}`, { cause });
  }
}

/** The fields of an input's value, unless it is no object, or is rewritten as a whole. */
function storedShapeOf({ declaration }: WiredJob, input: string): Record<string, Input["value"]> | undefined {
  const { value } = inputsOf(declaration)[input];
  const isOverwritten = value._zod.def.checks?.some((check) => check._zod.def.check === "overwrite");
  return isOverwritten ? undefined : (value as { shape?: Record<string, Input["value"]> }).shape;
}
