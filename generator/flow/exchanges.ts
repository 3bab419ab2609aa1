/** What each exchange of a flow holds, and its codecs. */

import { numberKindOf } from "../../dsl/flow/column-types.js";
import type { FlowColumn, OperatorOf } from "../../dsl/flow/graph.js";
import { columnsAggregated, type Exchange } from "../../dsl/flow/layout.js";
import type { ShuffleModel } from "../../dsl/model.js";
import { isIdentifier, type SchemaNode } from "../../dsl/schema-node.js";
import { partialOf, type StateSlot, WEIGHT } from "./partial-aggregates.js";
import {
  FLOAT,
  groupSlots,
  INT,
  nameOf,
  nullable,
  orderSlots,
  type RowSlot,
  type Slot,
  treeOf,
  type Variables,
  valueIn,
  valueSlots,
} from "./slots.js";
import type { UsedColumns } from "./used-columns.js";

export interface ExchangeShape {
  readonly key: readonly RowSlot[];
  /** How many of the key's slots make a group. */
  readonly grouped: number;
  readonly value: readonly RowSlot[];
  /** For an aggregate, in place of `value`. */
  readonly state?: readonly StateSlot[];
  /** How the values of equal keys are combined before the shuffle: by keeping the first, or by merging their states. */
  readonly combine?: "first" | "merge";
}

/** The slots that an aggregate's keys have beside the group. */
const ADDED_SLOTS = ["counted", "part", "ranked"];

/** Equal keys are merged as partial results are, which is quickest. The one number stays 0. */
const KEYS_ONLY = { state: [WEIGHT], combine: "merge" } as const;

export function shapeOf(exchange: Exchange, used: UsedColumns): ExchangeShape {
  const shape = slotsOf(exchange, used);
  return { ...shape, key: withOwnNames(shape.key), value: withOwnNames(shape.value) };
}

/** Messages show keys and fields, so a slot has its field's own name wherever generated code can use that. */
function withOwnNames(slots: readonly RowSlot[]): RowSlot[] {
  const taken = new Set([...ADDED_SLOTS, ...slots.map(({ name }) => name)]);
  return slots.map((slot) => {
    const name = slot.field;
    if (name === undefined || !isIdentifier(name) || name in Object.prototype || taken.has(name)) return slot;
    taken.add(name);
    return { ...slot, name };
  });
}

function slotsOf({ operator, role, column, side = 0 }: Exchange, used: UsedColumns): ExchangeShape {
  if (operator.kind === "join") {
    const paired = operator.keys.map(({ column, from }) => joinKeySlot(column, from[side] as FlowColumn));
    const key = paired.length > 0 ? paired : groupSlots([]);
    const isKeysOnly = side === 1 && ["semi", "anti"].includes(operator.how);
    return {
      key,
      grouped: key.length,
      value: valueSlots(used.passedOn(operator, side)),
      ...(isKeysOnly && KEYS_ONLY),
    };
  }
  if (operator.kind === "aggregate") {
    const group = groupSlots(operator.keys);
    if (role === "distinct") {
      const counted = {
        ...valueSlots([column as FlowColumn])[0],
        name: "counted",
        field: undefined,
        column: undefined,
      };
      return { key: [...group, counted], grouped: group.length + 1, value: [], ...KEYS_ONLY };
    }
    const hasQuantile = columnsAggregated(operator, "quantile").length > 0;
    const state = [
      ...operator.aggregates.flatMap((one) => partialOf(one, operator).slots),
      ...(hasQuantile ? [WEIGHT] : []),
    ];
    // Part 0 has the partial results. Each quantile's values follow it in order, as a part of their own.
    const parts = [INT, FLOAT].map((tree, at) => ({ name: ["part", "ranked"][at], tree, fill: () => "0" }));
    const collects = operator.aggregates.some(({ kind }) => kind === "collect");
    return {
      key: [...group, ...(hasQuantile ? parts : [])],
      grouped: group.length,
      value: [],
      state,
      combine: collects ? undefined : "merge",
    };
  }
  const { order } = operator as OperatorOf<"sort" | "first" | "reduce">;
  const keys = "keys" in operator ? operator.keys : [];
  const ordered = orderSlots(order, keys);
  const key = operator.kind === "sort" && ordered.length > 0 ? ordered : [...groupSlots(keys), ...ordered];
  const passed = operator.kind === "reduce" ? operator.call.row.values() : used.of(operator);
  // A key cannot tell a missing value from null, so a column that may be either goes with the value too.
  const isInKey = (one: FlowColumn) =>
    key.some((slot) => slot.column === one) &&
    !(one.tree.root.kind === "maybe" && one.tree.root.nullable && one.tree.root.optional);
  return {
    key,
    grouped: operator.kind === "sort" ? key.length : key.length - ordered.length,
    value: valueSlots([...passed].filter((one) => !isInKey(one))),
    combine:
      operator.kind === "first" && operator.count === 1 && keys.length > 0 && order.length === 0 ? "first" : undefined,
  };
}

export function shuffleModelOf({ id, role, operator }: Exchange, shape: ExchangeShape): ShuffleModel {
  const { key, grouped, value, state, combine } = shape;
  const tree = treeOf(key.map(asChecked));
  const isJoin = role === "side";
  const shownAs = operator.label;
  return {
    key: { label: `exchange${id}Key`, shownAs, address: [], tree: isJoin ? { ...tree, ...nullable(tree) } : tree },
    value: { label: `exchange${id}Value`, shownAs, address: [], tree: treeOf((state ?? value).map(asChecked)) },
    groupBy: isJoin ? undefined : key.slice(0, grouped).map(({ name }) => name),
    order: isJoin ? undefined : Object.fromEntries(key.map(({ name, descends }) => [name, descends ? "desc" : "asc"])),
    combine: combine !== undefined,
    customPartition: false,
  };
}

/** A day has been checked before it reaches an exchange, and is stored as any string is. */
function asChecked({ name, tree }: Slot): Slot {
  const plain = (node: SchemaNode): SchemaNode =>
    node.kind === "maybe"
      ? { ...node, inner: plain(node.inner) }
      : node.kind === "string" && node.day
        ? { kind: "string" }
        : node;
  return { name, tree: { ...tree, root: plain(tree.root) } };
}

function joinKeySlot(column: FlowColumn, from: FlowColumn): RowSlot {
  const asText = numberKindOf(from) !== undefined && numberKindOf(column) === undefined;
  const fill = (scope: Variables): string => (asText ? `numberKey(${valueIn(scope, from)})` : valueIn(scope, from));
  return { name: nameOf(column), field: column.name, tree: column.tree, fill };
}

export function addsInPlace({ state = [], combine }: ExchangeShape): boolean {
  return combine === "merge" && state.length > 0 && state.every(({ tree }) => tree === INT || tree === FLOAT);
}
