/** A flow's plan in words. */

import type { Comparison } from "../../dsl/flow/comparison.js";
import type { FlowDeclaration } from "../../dsl/flow/define-flow.js";
import { describeOperator, type Operator, type OperatorOf, ParamPlaceholder } from "../../dsl/flow/graph.js";
import type { Exchange, FlowLayout, Side } from "../../dsl/flow/layout.js";
import { sum } from "../../dsl/helpers.js";
import { inputsOf, outputsOf } from "../../dsl/job.js";
import type { Input, Output } from "../../dsl/ports.js";
import { plural, showValue, size } from "../base/index.js";
import {
  type PlannedFlowStage,
  type PlannedStage,
  testsForFormat,
  type WiredFlow,
  type WiredJob,
} from "../job/index.js";

export type Detail = readonly [name: string, text: string];

export interface Section {
  readonly title: string;
  readonly details: readonly Detail[];
}

interface Known {
  /** The inputs were given, so the plan has their sizes. */
  readonly isSized: boolean;
  /** Undefined if none were given. */
  readonly params: unknown;
}

const SIDES = ["left", "right"];
const SIGNS: Readonly<Record<Comparison["operator"], string>> = {
  eq: "=",
  not: "!=",
  gt: ">",
  gte: ">=",
  lt: "<",
  lte: "<=",
  in: "in",
};

export function explainFlow(job: WiredJob, stages: readonly PlannedStage[], known: Known): Section[] {
  const { layout } = job.flow as WiredFlow;
  const joins = layout.graph.operators.filter(({ kind }) => kind === "join");
  const exchanges = new Set(stages.flatMap(({ flow }) => Object.keys(flow?.writes ?? {})));
  const counts = `${plural(stages.length, "stage")} and ${plural(exchanges.size, "exchange")}`;
  const advice =
    known.isSized || joins.length === 0 ? "" : " With --input, sizes decide which side of a join is first.";
  return [
    { title: `${job.declaration.name} is a flow of ${counts}.${advice}`, details: [] },
    ...stages.map((stage) => ({ title: `Stage ${stage.id}`, details: stageDetails(job, stage, known) })),
    ...joins.map((join) => ({ title: describeOperator(join), details: joinDetails(layout, join, stages) })),
  ];
}

export function formatNameOf({ format }: Input | Output): string {
  return typeof format === "string" ? format : "custom format";
}

/** With its size, if `stage` has tasks for it. */
export function describeInput(name: string, port: Input, stage?: PlannedStage): string {
  const tasks = stage?.assignments?.filter(({ input }) => input === name);
  const bytes = sum(tasks?.flatMap(({ splits }) => splits.map(({ length }) => length)) ?? []);
  return `${name} (${formatNameOf(port)}${tasks ? `, ${size(bytes)} in ${plural(tasks.length, "task")}` : ""})`;
}

function stageDetails(job: WiredJob, planned: PlannedStage, known: Known): Detail[] {
  const { layout } = job.flow as WiredFlow;
  const { stage: id, source, probes } = planned.flow as PlannedFlowStage;
  const stage = layout.stages[id];
  const { operator } = stage;
  const tableOf = (join: Operator, side: Side) => layout.exchangeOf(join, "side", (1 - side) as Side).id;
  const reach = layout.reach(stage, (join, side) =>
    probes.some(({ table }) => table === tableOf(join, side)) ? "either" : "shuffle",
  );
  const runs = [...reach.operators.keys()].filter(({ kind }) => kind !== "read");
  const outputs = outputsOf(job.declaration);
  const lookedUp = probes.map(({ table }) => `exchange ${table}, if it fits in memory`);
  return [
    ...(operator.kind === "read"
      ? inputDetails(job, operator, known.isSized ? planned : undefined, known.params)
      : listed("Reads", [describeExchange(stage.exchange as Exchange)])),
    ...listed("Looks up", [...(source?.join ? [`exchange ${source.other}, part by part`] : []), ...lookedUp]),
    ...listed("Runs", runs.map(describeOperator)),
    ...listed("Sends", [...reach.exchanges].map(describeExchange)),
    ...listed(
      "Writes",
      [...reach.outputs].map((name) => `${name} (${formatNameOf(outputs[name])})`),
    ),
  ];
}

function inputDetails(
  job: WiredJob,
  { input, fields }: OperatorOf<"read">,
  stage: PlannedStage | undefined,
  params: unknown,
): Detail[] {
  const port = inputsOf(job.declaration)[input];
  const read = Object.keys((port.value as { shape?: object }).shape ?? Object.fromEntries(fields));
  const names = Object.keys((job.source as FlowDeclaration).params?.shape ?? {});
  const placeholders = Object.fromEntries(names.map((name) => [name, new ParamPlaceholder(name)]));
  const tests = (testsForFormat(job, input, params ?? placeholders) ?? []).flatMap(({ field, comparisons }) =>
    comparisons.map(({ operator, value }) => `${field} ${SIGNS[operator]} ${describeValue(value)}`),
  );
  return [
    ["Reads", describeInput(input, port, stage)],
    ...listed("Columns", fields.size === 0 ? [] : [`${read.join(", ")} (${read.length} of ${fields.size})`]),
    ...listed("Tests", tests),
  ];
}

function describeValue(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(describeValue).join(", ")}]`;
  return value instanceof ParamPlaceholder ? `params.${value.name}` : showValue(value);
}

function describeExchange({ id, role, operator, column, side = 0 }: Exchange): string {
  const contents: Record<Exchange["role"], string> = {
    groups: "the groups",
    distinct: `the distinct values of ${column?.name}`,
    gathered: "the unsorted rows",
    sorted: "the ranges",
    side: `the ${SIDES[side]} side`,
  };
  return `exchange ${id}: ${contents[role]} of ${describeOperator(operator)}`;
}

function joinDetails(layout: FlowLayout, join: Operator, stages: readonly PlannedStage[]): Detail[] {
  const tables = stages.flatMap(({ flow }) => flow?.probes.map(({ table }) => layout.exchanges[table]) ?? []);
  const first = tables.find(({ operator }) => operator === join);
  if (!first) {
    return [
      ["First", "neither side"],
      ["Kind", "partitioned: both sides go through their exchanges"],
    ];
  }
  const side = first.side as Side;
  return [
    ["First", `the ${SIDES[side]} side, from ${describeOperator(join.sources[side])}`],
    ["Kind", "chosen at run time, by that side's measured size:"],
    ["", `if it fits in a task's memory, the ${SIDES[1 - side]} side looks its rows up with no shuffle;`],
    ["", "if not, both sides are partitioned"],
  ];
}

/** One text a line, with the name on the first. */
function listed(name: string, texts: readonly string[]): Detail[] {
  return texts.map((text, at) => [at === 0 ? name : "", text]);
}
