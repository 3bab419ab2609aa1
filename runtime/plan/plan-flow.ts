/** Orders a flow's stages, and chooses the side of each join that is computed first. Sizes here are only guesses. */

import { describeOperator, type Operator, type OperatorOf } from "../../dsl/flow/graph.js";
import {
  type Arrival,
  type Exchange,
  type FlowLayout,
  type FlowStage,
  mayProbe,
  type Reach,
  type Side,
  stageOptionsFor,
} from "../../dsl/flow/layout.js";
import { sum } from "../../dsl/helpers.js";
import {
  type Assignment,
  isSwitchedOff,
  MAX_FLOW_PARTITIONS,
  type Optimisation,
  type PlannedFlowStage,
  type PlannedProbe,
  type PlannedStage,
  type StepSettings,
  type WiredFlow,
  type WiredJob,
} from "../job/index.js";
import type { RunRequest } from "../ledger/index.js";
import { policyOf } from "./policy.js";
import { planPresort } from "./presort.js";
import { STABLE_PARTITIONS } from "./stable-plan.js";

const MIN_PARTITIONS = 64;
/** The input that one partition stands for. A task takes as many partitions as suit it, once their sizes are known. */
const INPUT_BYTES_PER_PARTITION = 4 * 2 ** 20;
const SWITCHES: readonly Optimisation[] = ["combine", "broadcast", "bloom", "heap"];

/** `maps` are the tasks of all the flow's inputs. */
export function planFlowStages(
  job: WiredJob,
  maps: readonly Assignment[],
  {
    slots,
    sample,
    reducers = 0,
    cache,
    formats,
  }: Pick<RunRequest, "slots" | "sample" | "reducers" | "cache"> & Pick<StepSettings, "formats">,
): PlannedStage[] {
  const { layout, exchanges } = job.flow as WiredFlow;
  const tasksOf = (operator: Operator) =>
    maps.filter(({ input }) => operator.kind === "read" && operator.input === input);
  const sizes = guessSizes(layout, (read) =>
    sum(tasksOf(read).flatMap(({ splits }) => splits.map(({ length }) => length))),
  );
  const sides = chooseProbingSides(layout, sizes);
  const { order, reaches, needs } = orderStages(layout, sides);
  const inputBytes = sum(maps.flatMap(({ splits }) => splits.map(({ length }) => length)));
  const partitions = Math.min(
    MAX_FLOW_PARTITIONS,
    Math.max(cache ? STABLE_PARTITIONS : MIN_PARTITIONS, reducers, Math.ceil(inputBytes / INPUT_BYTES_PER_PARTITION)),
  );
  const idOf = (stage: FlowStage): string => `${stage.exchange ? "r" : "m"}${order.indexOf(stage) + 1}`;
  const whole = sample === undefined ? new Set() : smallerSides(layout, sizes);
  const writers: FlowStage[] = [];
  return order.map((stage) => {
    const { operator, exchange } = stage;
    const reach = reaches.get(stage) as Reach;
    const assignments = exchange ? undefined : tasksOf(operator);
    // Output files are numbered on from those of the stages before.
    const reads = new Set([...(needs.get(stage) ?? []), ...(reach.outputs.size > 0 ? writers : [])]);
    if (reach.outputs.size > 0) writers.push(stage);
    const operators = operatorsIn(layout, stage, sides);
    const flow: PlannedFlowStage = {
      stage: stage.id,
      label: operators.map(({ label }) => label).join(" → "),
      operators,
      source: exchange && { ...sourceOf(layout, exchange), merges: exchanges[exchange.id].merge !== undefined },
      writes: Object.fromEntries([...reach.exchanges].map((one) => [one.id, isOnePartition(one) ? 1 : partitions])),
      probes: probesIn(layout, stage, sides),
      writesOutput: reach.outputs.size > 0,
      recordLimit: whole.has(operator) ? undefined : sample,
      switchedOff: SWITCHES.filter(isSwitchedOff),
      presort: cache ? undefined : planPresort(job, reach, assignments ?? [], partitions, formats),
      slots,
    };
    const policy = policyOf(stageOptionsFor(reach.calls));
    const tasks = assignments?.length ?? 0;
    return {
      id: idOf(stage),
      kind: exchange ? "reduce" : "map",
      reads: [...reads].map(idOf),
      tasks,
      assignments,
      sink: "shuffle",
      policy,
      flow,
    };
  });
}

function guessSizes(layout: FlowLayout, inputBytes: (read: Operator) => number): Map<Operator, number> {
  const sizes = new Map<Operator, number>();
  for (const operator of layout.graph.operators) {
    const [first = 0, second = 0] = operator.sources.map((source) => sizes.get(source));
    const isOneGroup = (operator.kind === "aggregate" || operator.kind === "first") && operator.keys.length === 0;
    const isFilter = operator.kind === "where" || (operator.kind === "call" && !operator.call.schema);
    const guesses: Partial<Record<Operator["kind"], number>> = {
      union: first + second,
      join: Math.max(first, second),
      aggregate: first / 8,
    };
    sizes.set(
      operator,
      operator.kind === "read"
        ? inputBytes(operator)
        : isOneGroup
          ? 0
          : isFilter
            ? first / 2
            : (guesses[operator.kind] ?? first),
    );
  }
  return sizes;
}

function largerSide(join: Operator, sizes: ReadonlyMap<Operator, number>): Side {
  const [left, right] = join.sources.map((source) => sizes.get(source) as number);
  return right > left ? 1 : 0;
}

/** The side whose rows wait for the other. A join has none where that would have a stage wait for itself. */
function chooseProbingSides(layout: FlowLayout, sizes: ReadonlyMap<Operator, number>): Map<Operator, Side> {
  const sides = new Map<Operator, Side>();
  for (const join of layout.graph.operators) {
    if (join.kind !== "join" || !mayProbe(join, 0)) continue;
    sides.set(join, mayProbe(join, 1) ? largerSide(join, sizes) : 0);
    if (orderStages(layout, sides).hasCycle) sides.delete(join);
  }
  return sides;
}

/** A sample reads these inputs whole, so that the rows of the other side of their joins find a match. */
function smallerSides(layout: FlowLayout, sizes: ReadonlyMap<Operator, number>): Set<Operator> {
  const joins = layout.graph.operators.filter(({ kind }) => kind === "join");
  const whole = new Set(joins.map((join) => join.sources[1 - largerSide(join, sizes)]));
  for (const operator of whole) for (const source of operator.sources) whole.add(source);
  return whole;
}

function orderStages(layout: FlowLayout, sides: ReadonlyMap<Operator, Side>) {
  const reaches = new Map(layout.stages.map((stage) => [stage, reachOf(layout, stage, sides)]));
  const needs = new Map<FlowStage, FlowStage[]>();
  for (const [stage, reach] of reaches) {
    const source = stage.exchange && sourceOf(layout, stage.exchange);
    const read = [source?.exchange, source?.other, ...reach.probes.map((probe) => tableOf(layout, probe))];
    needs.set(
      stage,
      layout.stages.filter((writer) =>
        [...(reaches.get(writer) as Reach).exchanges].some(({ id }) => read.includes(id)),
      ),
    );
  }
  const order: FlowStage[] = [];
  let hasCycle = false;
  const visit = (stage: FlowStage, path: readonly FlowStage[]): void => {
    hasCycle ||= path.includes(stage);
    if (hasCycle || order.includes(stage)) return;
    for (const needed of needs.get(stage) ?? []) visit(needed, [...path, stage]);
    order.push(stage);
  };
  for (const stage of layout.stages) visit(stage, []);
  return { order, reaches, needs, hasCycle };
}

function reachOf(layout: FlowLayout, stage: FlowStage, sides: ReadonlyMap<Operator, Side>, shuffled?: Operator): Reach {
  return layout.reach(stage, (join, side) => (join !== shuffled && sides.get(join) === side ? "either" : "shuffle"));
}

function tableOf(layout: FlowLayout, { operator, side }: Arrival): number {
  return layout.exchangeOf(operator, "side", (1 - side) as Side).id;
}

function operatorsIn(
  layout: FlowLayout,
  stage: FlowStage,
  sides: ReadonlyMap<Operator, Side>,
): PlannedFlowStage["operators"] {
  const reached = (shuffled?: Operator): Set<Operator> => {
    const { operators, exchanges } = reachOf(layout, stage, sides, shuffled);
    return new Set([stage.operator, ...operators.keys(), ...[...exchanges].map((one) => one.operator)]);
  };
  const { probes } = reachOf(layout, stage, sides);
  const without = probes.map(({ operator }) => reached(operator));
  return [...reached()].map((operator) => ({
    label: describeOperator(operator),
    after: probes.flatMap((probe, at) => (without[at].has(operator) ? [] : tableOf(layout, probe))),
  }));
}

function probesIn(layout: FlowLayout, stage: FlowStage, sides: ReadonlyMap<Operator, Side>): PlannedProbe[] {
  const { probes } = reachOf(layout, stage, sides);
  const leftWithout = probes.map(({ operator }) =>
    reachOf(layout, stage, sides, operator).probes.map((one) => one.operator),
  );
  return probes.map((probe) => ({
    table: tableOf(layout, probe),
    how: (probe.operator as OperatorOf<"join">).how,
    label: describeOperator(probe.operator),
    after: probes.flatMap((other, at) =>
      other.operator === probe.operator || leftWithout[at].includes(probe.operator) ? [] : tableOf(layout, other),
    ),
  }));
}

function sourceOf(
  layout: FlowLayout,
  { id, role, operator, side = 0 }: Exchange,
): NonNullable<PlannedFlowStage["source"]> {
  if (role === "sorted") return { exchange: id, role, other: layout.exchangeOf(operator, "gathered").id };
  if (operator.kind !== "join") return { exchange: id, role };
  return {
    exchange: id,
    role,
    other: layout.exchangeOf(operator, "side", (1 - side) as Side).id,
    join: { how: operator.how, side },
  };
}

function isOnePartition({ role, operator }: Exchange): boolean {
  return role === "gathered" || (role === "groups" && "keys" in operator && operator.keys.length === 0);
}
